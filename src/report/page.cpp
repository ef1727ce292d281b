#include "report/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "report/assets.hpp"
#include "report/figure_data.hpp"

namespace cityties::report {
namespace {

std::string escaped(std::string_view text) {
  std::string html;
  for (const char byte : text) {
    if (byte == '<') {
      html += "&lt;";
    } else if (byte == '&') {
      html += "&amp;";
    } else {
      html += byte;
    }
  }
  return html;
}

std::string data_block(std::string_view kind, std::string_view json) {
  return fmt::format("<script type=\"application/json\" data-kind=\"{}\">{}</script>\n", kind,
                     json);
}

}  // namespace

Page::Page(std::string_view title, std::string_view subtitle) : title_(escaped(title)) {
  body_ += "<header>\n";
  element("h1", title);
  element("p", subtitle);
  body_ += "</header>\n";
  copy_to_brief(0);
}

void Page::element(std::string_view tag, std::string_view text, std::string_view css_class) {
  const std::string attribute = css_class.empty() ? "" : fmt::format(" class=\"{}\"", css_class);
  body_ += fmt::format("<{0}{1}>{2}</{0}>\n", tag, attribute, escaped(text));
}

void Page::copy_to_brief(std::size_t start) {
  constexpr std::size_t most_bytes = 100'000;
  if (brief_body_.size() + heading_.size() + body_.size() - start <= most_bytes) {
    brief_body_.append(std::exchange(heading_, {})).append(body_, start);
  }
}

void Page::heading(std::string_view text) {
  const std::size_t start = body_.size();
  element("h2", text);
  heading_ = body_.substr(start);
}

void Page::lead(std::string_view text) {
  const std::size_t start = body_.size();
  element("p", text, "lead");
  copy_to_brief(start);
}

void Page::paragraph(std::string_view text) {
  element("p", text);
}

void Page::caption(std::string_view text) {
  element("p", text, "caption");
}

void Page::code(std::string_view text) {
  element("pre", text);
}

void Page::list(std::span<const std::string> items) {
  body_ += "<ul>\n";
  for (const std::string& item : items) {
    element("li", item);
  }
  body_ += "</ul>\n";
}

void Page::tiles(std::span<const Tile> tiles) {
  const std::size_t start = body_.size();
  body_ += "<div class=\"tiles\">\n";
  for (const Tile& tile : tiles) {
    body_ += "<div>";
    element("strong", tile.value);
    element("span", tile.label);
    body_ += "</div>\n";
  }
  body_ += "</div>\n";
  copy_to_brief(start);
}

void Page::table(const Row& header, std::span<const Row> rows) {
  constexpr std::size_t most_rows = 500;
  const std::size_t start = body_.size();
  const auto add_row = [&](std::string_view tag, const Row& cells) {
    body_ += "<tr>";
    for (const std::string& cell : cells) {
      element(tag, cell);
    }
    body_ += "</tr>\n";
  };
  body_ += "<div class=\"table\"><table>\n<thead>";
  add_row("th", header);
  body_ += "</thead>\n<tbody>\n";
  for (const Row& row : rows.first(std::min(rows.size(), most_rows))) {
    add_row("td", row);
  }
  body_ += "</tbody></table></div>\n";
  if (rows.size() > most_rows) {
    caption(fmt::format("The first {} of {} rows; the CSV files hold them all.", most_rows,
                        rows.size()));
  }
  copy_to_brief(start);
}

void Page::charts(std::span<const Chart> charts) {
  body_ += data_block("charts", to_json(charts));
}

void Page::set_zones(const Zones& zones) {
  body_ += data_block("zones", to_json(zones));
}

void Page::maps(const MapGroup& group) {
  body_ += data_block("maps", to_json(group));
}

std::string Page::start_of_page() const {
  // The policy forbids every request, so the page cannot come to depend on a network or leak to
  // one.
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:">
<title>{}</title>
<style>
{}</style>
</head>
<body>
<main>
)",
                     title_, style_sheet());
}

std::string Page::brief() const {
  return start_of_page() + brief_body_ +
         "<p class=\"caption\">The full report has the figures, the maps and the "
         "method.</p>\n</main>\n</body>\n</html>\n";
}

void Page::write(const std::function<void(std::string_view)>& take) const {
  take(start_of_page());
  take(body_);
  take("</main>\n");
  for (const std::string_view script : scripts()) {
    take("<script>\n");
    take(script);
    take("\n</script>\n");
  }
  take("</body>\n</html>\n");
}

}  // namespace cityties::report
