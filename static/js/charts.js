// Draws each [data-chart] from the Plotly JSON inside it, in the page's own type and colours.
function drawCharts() {
  for (const chart of document.querySelectorAll("[data-chart]:not(.js-plotly-plot)")) {
    const { data, layout } = JSON.parse(chart.querySelector("script").textContent);
    const { fontFamily: family, color } = getComputedStyle(chart);
    const inherited = { font: { family, color, size: 13 }, paper_bgcolor: "transparent", plot_bgcolor: "transparent" };
    Plotly.newPlot(chart, data, { ...inherited, ...layout }, { responsive: true, displayModeBar: false });
  }
}

drawCharts();
document.addEventListener("htmx:load", drawCharts);
document.addEventListener("htmx:beforeCleanupElement", ({ target }) => {
  if (target.matches?.("[data-chart]")) Plotly.purge(target);
});
