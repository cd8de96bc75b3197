#pragma once

// The parts of a document for people. Each renderer shows the kinds that its medium can.

#include <variant>

#include "base/figures.hpp"
#include "base/lists.hpp"
#include "report/json.hpp"
#include "usage/levels.hpp"

namespace gputco {

/// How people are shown a column's numbers. Text stays text in any column.
enum class Shown : std::uint8_t { text, number, amount, rounded_amount, price, share };

struct Column {
  std::string title;
  Shown shown = Shown::text;
};

using Cells = std::vector<Json>;

struct Table {
  std::vector<Column> columns;
  std::vector<Cells> rows;

  /// A table for machines, from its column names with spaces between them.
  [[nodiscard]] static Table with_columns(std::string_view names);
  /// The same, with the row that `row_of` makes of each item.
  template <typename Items, typename RowOf>
  [[nodiscard]] static Table of(std::string_view names, const Items& items, RowOf row_of) {
    return {with_columns(names).columns, mapped(items, row_of)};
  }
  /// A table for people: a column of labels, then columns of figures that are shown alike.
  [[nodiscard]] static Table with_titles(std::string labels, Shown shown,
                                         const std::vector<std::string>& titles);
  /// One object a row, with the titles as keys.
  [[nodiscard]] Json objects() const;
};

/// The spaces between two columns in a terminal.
inline constexpr std::size_t column_gutter = 2;

[[nodiscard]] std::string show_cell(const Json& cell, Shown shown, const Currency& currency);

/// The answer, which comes first.
struct Verdict {
  std::string text;
};
struct Heading {
  std::string text;
};
struct Paragraph {
  std::string text;
};
struct Bullets {
  std::vector<std::string> items;
};

/// Amounts of money against one rising quantity.
struct LineChart {
  struct Step {
    double at = 0;
    std::string label;
  };
  struct Line {
    std::string name;
    std::vector<std::optional<double>> amounts;  ///< One for each step; nothing where it cannot do the work.
  };

  std::string across;
  std::string up;
  std::vector<Step> steps;
  std::vector<Step> ticks;
  std::vector<Line> lines;
  std::optional<Step> mark;
  // These three are for text alone.
  std::string unit = "months";
  std::string mark_name = "payback";
  bool starts_at_zero = true;
};

/// The cost lines of each option, on one scale.
struct CostBars {
  struct Bar {
    std::string label;
    double amount = 0;
  };
  struct Panel {
    std::string name;
    double total = 0;
    std::vector<Bar> bars;
  };

  std::vector<Panel> panels;
};

/// GPUs wanted against the share of hours, busiest hours first.
struct LoadChart {
  /// What serves the demand up to this many GPUs, above the layer before it.
  struct Layer {
    std::string name;
    double up_to_gpus = 0;
  };

  std::vector<DemandLevel> levels;
  std::vector<Layer> layers;
};

/// The mean GPUs that each link serves in each month, stacked, under the month's peak.
struct MonthChart {
  struct Layer {
    std::string name;
    std::vector<double> gpus;
  };

  std::vector<std::string> months;  ///< Their labels, from month 1.
  std::vector<Layer> layers;
  std::vector<double> peaks;
};

/// How long jobs wait at each cost of a fleet.
struct WaitChart {
  struct Point {
    double cost = 0;
    double mean_hours = 0;
    double p90_hours = 0;
    bool is_knee = false;
  };

  std::vector<Point> points;
};

/// Counts of amounts in even bins from one amount to another.
struct Histograms {
  struct Row {
    std::string name;
    std::vector<std::size_t> counts;
    std::string note;
  };

  double from = 0;
  double to = 0;
  std::vector<Row> rows;
};

/// How far each input moves the gap between two options: the first one's NPV less the second one's.
struct Tornado {
  struct End {
    std::string value;          ///< Of the input, as people read it.
    std::optional<double> gap;  ///< Nothing where an option cannot do the work.
  };
  struct Bar {
    std::string label;
    End low;
    End high;
    std::string note;  ///< Where the verdict flips.
  };

  std::string first;  ///< Cheaper where the gap is below zero.
  std::string second;
  double base_gap = 0;
  std::vector<Bar> bars;
};

/// Which option is cheapest at each value of one input, or each pair of values of two.
struct WinnerMap {
  struct Axis {
    std::string title;
    std::vector<std::string> values;
  };

  Axis across;
  Axis down;  ///< Empty for one input.
  std::vector<std::string> legend;
  std::vector<std::vector<std::optional<std::size_t>>>
      rows;  ///< Places in the legend; nothing where none wins.
};

/// A table that stays folded until it is asked for.
struct FoldedTable {
  std::string summary;
  Table table;
  bool printed = true;
};

using Block = std::variant<Verdict, Heading, Paragraph, Bullets, Table, FoldedTable, LineChart, CostBars,
                           LoadChart, MonthChart, WaitChart, Histograms, Tornado, WinnerMap>;
using Blocks = std::vector<Block>;

/// Adds a heading and a block, unless that is an empty table or list.
void add_section(Blocks& blocks, std::string heading, Block block);
/// Adds a paragraph, unless it is empty.
void add_paragraph(Blocks& blocks, std::string text);
void append(Blocks& blocks, const Blocks& more);

}  // namespace gputco
