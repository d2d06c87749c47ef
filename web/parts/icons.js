// Line icons on a 16-unit grid. They are decoration: each stands beside words that say the same.

const SVG = "http://www.w3.org/2000/svg";
const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5Z";
const PATHS = {
  pending: `${RING}M8 7a1 1 0 1 0 0 2a1 1 0 0 0 0-2Z`,
  passed: `${RING}M5.25 8.25l1.9 1.9 3.6-4`,
  rejected: `${RING}M5.9 5.9l4.2 4.2m0-4.2-4.2 4.2`,
  blocked: `${RING}M3.6 3.6l8.8 8.8`,
  stale: `${RING}M8 4.75V8l2.25 1.5`,
  info: `${RING}M8 7.5V11M8 5.1v.1`,
  layers: "M8 2l6.25 3.25L8 8.5 1.75 5.25ZM1.75 8.25 8 11.5l6.25-3.25M1.75 11.25 8 14.5l6.25-3.25",
  undo: "M5.5 2.75 2.25 6 5.5 9.25M2.5 6h7.25a3.75 3.75 0 0 1 0 7.5H6.5",
  warning: "M8 2l6.5 11.5h-13ZM8 6.5v3M8 11.5v.1",
  check: "M3 8.5l3.25 3.25L13 4.5",
  close: "M4 4l8 8m0-8-8 8",
  pencil: "M11 2.25 13.75 5 5.5 13.25l-3.5.75.75-3.5ZM9.25 4 12 6.75",
  play: "M4.5 2.75v10.5L13 8Z",
  pause: "M5.5 3v10M10.5 3v10",
  merge: "M4.5 2v12M4.5 4.5c0 3.5 7 2.5 7 7V14",
  flask: "M6 2h4M6.75 2v4.25L2.75 13.5h10.5l-4-7.25V2M4.5 10.5h7",
  download: "M8 2v8.5M4.5 7 8 10.5 11.5 7M2.75 13.75h10.5",
  again: "M13.5 8a5.5 5.5 0 1 1-1.9-4.15L13.5 5.5M13.5 2v3.5H10",
  plus: "M8 3v10M3 8h10",
  arrow: "M2.75 8h10.5M9.25 4l4 4-4 4",
  unfold: "M5 5.5l3-3 3 3M5 10.5l3 3 3-3",
  copy: "M5.75 5.75h8v8h-8ZM10.25 3.5V2.25h-8v8H3.5",
  file: "M3.25 1.75H9l3.75 3.75v8.75h-9.5ZM8.75 2v3.75h3.75",
  lock: "M3.25 7.25h9.5v6.5h-9.5ZM5.25 7V5a2.75 2.75 0 0 1 5.5 0v2",
  sliders: "M2 5h12M2 11h12M5.5 3v4M10.5 9v4",
  offline: "M2 2l12 12M6.5 3.1A5 5 0 0 1 12.9 9.5M3.9 5.1a5 5 0 0 0 7 7",
};

export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
