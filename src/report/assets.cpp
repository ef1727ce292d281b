// The page's files, built into the program by the assembler.
// ccache:disable, as it does not see them change.

#include "report/assets.hpp"

#define CITYTIES_EMBED(name, path)                                                        \
  asm(".pushsection .rodata\n.global cityties_" #name "\n.hidden cityties_" #name         \
      "\n"                                                                                \
      ".global cityties_" #name "_end\n.hidden cityties_" #name                           \
      "_end\n"                                                                            \
      "cityties_" #name ":\n.incbin \"" path "\"\ncityties_" #name "_end:\n.popsection"); \
  extern "C" const char cityties_##name[];                                                \
  extern "C" const char cityties_##name##_end[]

CITYTIES_EMBED(plotly, CITYTIES_PLOTLY_JS);
CITYTIES_EMBED(charts, CITYTIES_ASSETS "/charts.js");
CITYTIES_EMBED(maps, CITYTIES_ASSETS "/maps.js");
CITYTIES_EMBED(page, CITYTIES_ASSETS "/page.js");
CITYTIES_EMBED(style, CITYTIES_ASSETS "/page.css");

namespace cityties::report {

std::string_view style_sheet() {
  return {cityties_style, cityties_style_end};
}

std::array<std::string_view, 4> scripts() {
  return {{{cityties_plotly, cityties_plotly_end},
           {cityties_charts, cityties_charts_end},
           {cityties_maps, cityties_maps_end},
           {cityties_page, cityties_page_end}}};
}

}  // namespace cityties::report
