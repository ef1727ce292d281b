#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cityties/files.hpp"
#include "report/figures.hpp"

namespace cityties::report {

/// A headline figure.
struct Tile {
  std::string value;
  std::string label;
};

using Row = std::vector<std::string>;

/// One HTML file that opens with no network. Every string given to it is shown as plain text.
class Page {
 public:
  Page(std::string_view title, std::string_view subtitle);

  void heading(std::string_view text);
  void lead(std::string_view text);
  void paragraph(std::string_view text);
  void caption(std::string_view text);
  void list(std::span<const std::string> items);
  void code(std::string_view text);
  void tiles(std::span<const Tile> tiles);

  /// The first column holds names and the rest numbers. Only the first 500 rows are shown.
  void table(const Row& header, std::span<const Row> rows);

  /// Side by side.
  void charts(std::span<const Chart> charts);

  /// What the maps are of. Zones are drawn as uninhabited where a map has no value for them.
  void set_zones(const Zones& zones);
  void maps(const MapGroup& group);

  /// Hands over the HTML, a piece at a time.
  void write(const std::function<void(std::string_view)>& take) const;

  /// The page's headlines, and its tables  with their headings, for as long as they fit
  /// in about 100 kB. It has no figures, and so needs no scripts.
  [[nodiscard]] std::string brief() const;

 private:
  /// Copies the body from that position on to the brief page, if there is room.
  void copy_to_brief(std::size_t start);
  [[nodiscard]] std::string start_of_page() const;
  void element(std::string_view tag, std::string_view text, std::string_view css_class = {});

  std::string title_;
  std::string body_;
  std::string brief_body_;
  /// The latest heading, until something under it brings it into the brief page.
  std::string heading_;
};

}  // namespace cityties::report
