#pragma once

#include <functional>
#include <map>

#include "base/calendar.hpp"
#include "base/diagnostics.hpp"
#include "base/figures.hpp"
#include "report/blocks.hpp"
#include "report/json.hpp"

namespace gputco {

/// One test of a gate, for CI systems.
struct Finding {
  enum class Level : std::uint8_t { passed, warning, failure };

  Position where;
  std::string name;
  std::string message;
  Level level = Level::passed;
};

/// Where the rows of a result come from, which --tidy adds to each.
struct Provenance {
  struct Source {
    std::string scenario;  ///< Its name, or else its file.
    std::optional<Date> prices_date;
  };

  Source of_all;
  std::map<std::string, Source> by_subject;  ///< For the rows of one option, or in a gate of one file.
  Calendar calendar;
};

/// The views of one result. Only the one that is asked for is built, so the result must outlive its report.
struct Report {
  std::string schema;
  Currency currency;
  Warnings warnings;
  std::function<Json()> json;      ///< Without `schema` and `warnings`, which the renderer adds.
  std::function<Table()> rows;     ///< For CSV.
  std::function<Blocks()> blocks;  ///< For people.
  std::optional<std::vector<Finding>> findings;  ///< Of a gate, for JUnit and GitHub.
  std::optional<Warnings> warnings_for_people;   ///< Where a brief view leaves some of `warnings` out.
  /// For --tidy, where the columns of `rows` depend on the inputs.
  std::function<Table()> long_rows;
  Provenance provenance;
};

/// A report from the three functions that view a result.
template <typename Result>
[[nodiscard]] Report report_of(std::string schema, const Result& result, Currency currency, Warnings warnings,
                               Json (*json)(const Result&), Table (*rows)(const Result&),
                               Blocks (*blocks)(const Result&)) {
  return {std::move(schema),
          std::move(currency),
          std::move(warnings),
          std::bind_front(json, std::cref(result)),
          std::bind_front(rows, std::cref(result)),
          std::bind_front(blocks, std::cref(result))};
}

/// A view that is made already, for a result that is always small.
template <typename View>
[[nodiscard]] std::function<View()> ready(View view) {
  return [made = std::move(view)] { return made; };
}

}  // namespace gputco
