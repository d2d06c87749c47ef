"""What the runtime's built-in agent harnesses do with a spec's limits."""

BUILT_IN = (
    "internal",
    "llm",
    "cli",
    "claude-code",
    "codex",
    "opencode",
    "antigravity",
    "cursor-agent",
    "pi",
)
RECEIVE_TOOL_LIST = ("claude-code",)
REPORT_USAGE = ("claude-code", "pi", "llm")
