#pragma once

namespace phasecl::codegen::page {

inline constexpr const char* style = R"css(
:root { color-scheme: light dark; --line: light-dark(#d5d9de, #3a4048); --soft: light-dark(#f6f8fa, #1c2026);
  --dim: light-dark(#59636e, #9aa4af); --read: #2f81f7; --write: #e8830c; --atomic: #a35bea; --fault: #e5353f; --fence: #1f9d55 }
body { font: 15px/1.45 system-ui, sans-serif; margin: 0 auto; padding: 1rem 1.5rem; max-width: 1500px }
h1 { margin: 0 } h2 { font-size: 1.1rem; margin: 1rem 0 .4rem } h3 { font-size: .9rem; margin: 0 0 .3rem }
p { margin: .3rem 0 } a { color: var(--read) } code, pre { font: 12.5px/1.45 ui-monospace, monospace }
.verdict { font-size: .9rem; padding: .15rem .7rem; border-radius: 1rem; vertical-align: middle; color: #fff; background: var(--fault) }
.verdict.proved { background: var(--fence) }
.sides { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(30rem, 100%), 1fr)); gap: 1rem }
.sides > * { min-width: 0 }
pre { margin: 0 0 .5rem; padding: .4rem 0; max-height: 27rem; overflow: auto; position: relative; background: var(--soft); border: 1px solid var(--line); border-radius: 6px }
.line { display: block; padding: 0 .5rem 0 6rem; text-indent: -6rem; white-space: pre-wrap }
.line i { display: inline-block; width: 2.6rem; margin-right: .8rem; text-indent: 0; text-align: right; font-style: normal; color: var(--dim); user-select: none }
.fence { background: #1f9d5528 } .faulty { background: #e5353f30 } .line:target { background: #2f81f730 }
.steps, .around { display: flex; flex-wrap: wrap; gap: .5rem; align-items: flex-start }
.around { border: 1px dashed var(--dim); border-radius: 6px; padding: .5rem } .around > h3 { width: 100%; margin: 0 }
.phase, .barrier, .fault { border: 1px solid var(--line); border-radius: 6px; padding: .5rem .7rem }
.barrier { width: 9.5rem; align-self: stretch; font-size: .85rem; overflow-wrap: anywhere; border-color: var(--fence); background: #1f9d5518 }
.fault { border-color: var(--fault); margin: .5rem 0; white-space: pre-wrap }
.phase h3 { display: inline-block; margin-right: .5rem } .phase input { width: 6rem; vertical-align: middle }
.trip p, figcaption, .quiet { font-size: .8rem; color: var(--dim); margin: 0 }
.slow { font-size: .85rem; width: 0; min-width: calc(100% - .7rem); padding-left: .5rem; border-left: 3px solid var(--write) }
figure { display: inline-block; margin: 0 } svg { width: 284px; display: block }
rect { fill: var(--soft); stroke: var(--line) } text { font-size: 10px; fill: var(--dim) } .end { text-anchor: end }
path { stroke-linecap: round; pointer-events: none }
.read { stroke: var(--read); color: var(--read); stroke-width: 4 } .write { stroke: var(--write); color: var(--write); stroke-width: 2.4 }
.atomic { stroke: var(--atomic); color: var(--atomic); stroke-width: 4 }
.mark { stroke: var(--fault); color: var(--fault); stroke-width: 2; fill: transparent } .guide { stroke: var(--fault); stroke-dasharray: 2 3 }
)css";

inline constexpr const char* script = R"js(
for (const slider of document.querySelectorAll('.phase input')) {
  slider.oninput = () => slider.parentNode.querySelectorAll('.trip').forEach((trip, k) => {
    trip.hidden = k != slider.value;
  });
}
for (const plot of document.querySelectorAll('rect')) {
  const readout = plot.closest('figure').querySelector('output');
  const {first, last, items} = plot.dataset;
  plot.onmouseleave = () => readout.value = '';
  plot.onmousemove = event => {
    const box = plot.getBoundingClientRect();
    const pick = (share, count) => Math.max(0, Math.min(count - 1, Math.floor(share * count)));
    const item = pick((event.clientY - box.top) / box.height, items);
    const element = Number(first) + pick((event.clientX - box.left) / box.width, last - first + 1);
    readout.value = `item ${item}, element ${element}`;
  };
}
const code = document.querySelector('#generated pre');
const start = code && [...code.children].find(line => line.textContent.includes('// Phase'));
if (start) code.scrollTop = start.offsetTop;
)js";

}  // namespace phasecl::codegen::page
