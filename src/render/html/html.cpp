#include "render/html/html.hpp"

#include <fmt/format.h>

#include <variant>

#include "catalog/embedded.hpp"
#include "render/html/charts.hpp"
#include "render/html/svg.hpp"
#include "render/render.hpp"
#include "report/page/decision_page.hpp"
#include "text/unicode.hpp"

namespace gputco {
namespace {

constexpr std::string_view page_head = R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
)";

class HtmlPrinter {
 public:
  explicit HtmlPrinter(const Currency& currency) : currency_(&currency) {}

  std::string operator()(const Verdict& verdict) const {
    return svg::text_element("p", "answer", verdict.text);
  }
  std::string operator()(const Heading& heading) const { return svg::text_element("h3", "", heading.text); }
  std::string operator()(const Paragraph& paragraph) const {
    return svg::text_element("p", "note", paragraph.text);
  }
  std::string operator()(const Table& table) const {
    return svg::element("div", "table cards", table_markup(table, true));
  }
  std::string operator()(const WinnerMap& map) const { return as_text(map); }
  std::string operator()(const WaitChart& chart) const { return as_text(chart); }
  template <typename AnyChart>
  std::string operator()(const AnyChart& chart) const {
    return html_chart(chart, *currency_);
  }

  std::string operator()(const Bullets& bullets) const {
    std::string markup;
    for (const std::string& item : bullets.items) markup += svg::text_element("li", "", item) + "\n";
    return svg::element("ul", "", markup);
  }

  std::string operator()(const FoldedTable& folded) const {
    return svg::element("details", folded.printed ? "printed" : "",
                        svg::text_element("summary", "", folded.summary) +
                            svg::element("div", "table", table_markup(folded.table, false)));
  }

 private:
  template <typename AnyChart>
  [[nodiscard]] std::string as_text(const AnyChart& chart) const {
    return svg::text_element("pre", "", render_chart(chart, *currency_, 80));
  }

  static std::string_view style_of(const Column& column) {
    return column.shown == Shown::text ? "" : "number";
  }

  /// On a phone, a row with labelled cells becomes a card.
  [[nodiscard]] std::string cell_markup(const Json& cell, const Column& column, bool labelled) const {
    const std::string text = show_cell(cell, column.shown, *currency_);
    if (!labelled) return svg::text_element("td", style_of(column), text);
    return fmt::format(R"(<td class="{}" data-label="{}">{}</td>)", style_of(column), xml_text(column.title),
                       xml_text(text));
  }

  [[nodiscard]] std::string table_markup(const Table& table, bool labelled) const {
    std::string head;
    for (const Column& column : table.columns)
      head += svg::text_element("th", style_of(column), column.title);
    std::string body;
    for (const std::vector<Json>& row : table.rows) {
      std::string cells;
      for (std::size_t i = 0; i < row.size(); ++i)
        cells += cell_markup(row[i], table.columns.at(i), labelled && i > 0);
      body += svg::element("tr", "", cells) + "\n";
    }
    return svg::element(
        "table", "",
        svg::element("thead", "", svg::element("tr", "", head)) + svg::element("tbody", "", body));
  }

  const Currency* currency_;
};

}  // namespace

std::string render_html(const Page& page) {
  const HtmlPrinter printer(page.currency);
  std::string body = svg::element(
      "header", "", svg::text_element("h1", "", page.title) + svg::text_element("p", "note", page.subtitle));
  for (const PageSection& section : page.sections) {
    if (section.blocks.empty()) continue;
    body += fmt::format("\n<section id=\"{}\">{}\n", section.id, svg::text_element("h2", "", section.title));
    for (const Block& block : section.blocks) body += std::visit(printer, block) + "\n";
    body += "</section>";
  }
  body += svg::text_element("footer", "note", "Written by gputco " GPUTCO_VERSION ".");
  return fmt::format("{}{}\n<style>\n{}</style>\n</head>\n<body>\n<main>{}</main>\n</body>\n</html>\n",
                     page_head, svg::text_element("title", "", page.title), embedded_file("page.css"), body);
}

}  // namespace gputco
