"""How a loop is changed on disk: plan, switch, rebuild, and recover after a crash."""
