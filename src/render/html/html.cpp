#include "render/html/html.hpp"

#include <fmt/format.h>

#include <variant>

#include "base/strings.hpp"
#include "catalog/embedded.hpp"
#include "render/html/charts.hpp"
#include "render/html/svg.hpp"
#include "render/render.hpp"
#include "text/unicode.hpp"

namespace gputco {
namespace {

constexpr std::string_view page_head = R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'">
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

std::string sections_markup(const std::vector<PageSection>& sections, const HtmlPrinter& printer) {
  std::string markup;
  for (const PageSection& section : sections) {
    if (section.blocks.empty()) continue;
    markup +=
        fmt::format("\n<section id=\"{}\">{}\n", section.id, svg::text_element("h2", "", section.title));
    for (const Block& block : section.blocks) markup += std::visit(printer, block) + "\n";
    markup += "</section>";
  }
  return markup;
}

/// data/page_sliders.js fills the elements that have an id, and then shows them.
constexpr std::string_view what_if_frame = R"(
<section id="what-if"><h2>What if?</h2>
<p id="needs-script" class="note">The sliders need scripts. The appendix shows how the same inputs move the costs.</p>
<div id="live" hidden="">
<p id="live-verdict" class="answer" role="status"></p>
<div class="controls">{}<button id="reset" type="button">Back to the written inputs</button></div>
<div class="results"><div id="live-ranking" class="table"></div><h3>Cumulative cash, with resale at the end</h3><div id="live-chart"></div></div>
<div class="below"><div id="live-lines" class="panels"></div>
<h3>What stays fixed</h3>{}
<h3>The same figures from gputco</h3><div id="live-flags"></div></div>
</div></section>)";

std::string what_if_markup(const WhatIfPanel& panel, const HtmlPrinter& printer) {
  if (panel.controls.empty()) {
    if (panel.refusal.empty()) return {};
    return sections_markup(
        {{"what-if", "What if?", {Paragraph{"There are no sliders: " + panel.refusal + "."}}}}, printer);
  }
  std::string controls;
  for (std::size_t i = 0; i < panel.controls.size(); ++i) {
    const WhatIfPanel::Control& control = panel.controls[i];
    controls += fmt::format(
        R"(<div><label for="slider-{0}">{1}</label><span id="value-{0}">{2}</span>)"
        R"(<input id="slider-{0}" type="range" min="{3}" max="{4}" step="1" value="0" autocomplete="off"/></div>)",
        i, xml_text(control.label), xml_text(control.value), -control.steps_down, control.steps_up);
  }
  return fmt::format(what_if_frame, controls, printer(panel.fixed));
}

std::string scripts_of(const WhatIfPanel& panel) {
  if (panel.controls.empty()) return {};
  // With its angle brackets escaped, no text of the user's can end the element.
  return fmt::format(
      "<script id=\"model\" type=\"application/json\">{}</script>\n<script>\n{}\n{}</script>\n",
      replaced(render_json_in_one_line(panel.model), "<", "\\u003c"), embedded_file("page_formulas.js"),
      embedded_file("page_sliders.js"));
}

}  // namespace

std::string render_html(const Page& page) {
  const HtmlPrinter printer(page.currency);
  const std::string header = svg::text_element("h1", "", page.title) +
                             svg::text_element("p", "note", page.subtitle) +
                             (page.summary.empty() ? "" : svg::text_element("p", "summary", page.summary));
  const std::string body =
      svg::element("div", "paper",
                   svg::element("header", "", header) + sections_markup(page.paper, printer)) +
      what_if_markup(page.what_if, printer) +
      svg::element("div", "appendix",
                   svg::text_element("h1", "", "Appendix") + sections_markup(page.appendix, printer)) +
      svg::text_element("footer", "note", "Written by gputco " GPUTCO_VERSION ".");
  return fmt::format("{}{}\n<style>\n{}</style>\n</head>\n<body>\n<main>{}</main>\n{}</body>\n</html>\n",
                     page_head, svg::text_element("title", "", page.title), embedded_file("page.css"), body,
                     scripts_of(page.what_if));
}

}  // namespace gputco
