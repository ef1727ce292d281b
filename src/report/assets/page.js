"use strict";

/** Arrays of numbers come as {"float32": base64} or {"float64": base64}. */
function unpack(_key, value) {
  const packed = value?.float32 ?? value?.float64;
  if (typeof packed !== "string") {
    return value;
  }
  const text = atob(packed);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  return "float32" in value ? new Float32Array(bytes.buffer) : new Float64Array(bytes.buffer);
}

/** Puts each block of figures where its data stands in the page. */
async function drawPage() {
  let geography = null;
  for (const block of document.querySelectorAll("script[data-kind]")) {
    const data = JSON.parse(block.textContent, unpack);
    const container = block.insertAdjacentElement("beforebegin", document.createElement("div"));
    if (block.dataset.kind === "zones") {
      geography = new Geography(data);
    } else if (block.dataset.kind === "maps") {
      await drawMaps(container, data, geography);
    } else {
      await drawCharts(container, data);
    }
  }
}

const pageDrawn = drawPage();
