#pragma once

#include <vector>

#include "analysis/compare/outcome.hpp"
#include "analysis/compare/years.hpp"
#include "report/blocks.hpp"
#include "report/json.hpp"

// The cash and book views of `compare --yearly`.
namespace gputco {

struct YearFigure {
  std::string_view key;
  std::string_view label;
  double Year::* value;
};

inline constexpr auto cash_figures =
    std::to_array<YearFigure>({{"capex", "Capex", &Year::capex},
                               {"opex", "Opex", &Year::opex_paid},
                               {"loan", "Loan", &Year::loan},
                               {"sales", "Resale", &Year::sales},
                               {"forgone_sale", "Forgone sale", &Year::forgone_sale},
                               {"tax", "Tax", &Year::tax},
                               {"total", "Total", &Year::cash}});

inline constexpr std::string_view forgone_sale_note =
    "A forgone sale is what keeping nodes gives up: nothing is paid or booked for it.";

/// "On signing", "2027", "July 2027 to June 2028", or without a start "Year 1".
[[nodiscard]] std::string title_of(const Year& year, const Calendar& calendar);
[[nodiscard]] Json years_data(const std::vector<Year>& years);
/// A row for each option and period. The options must be able to do the work.
[[nodiscard]] Table year_rows(const Currency& currency, std::span<const Outcome> outcomes);
void add_yearly_tables(std::span<const Outcome> outcomes, const Calendar& calendar, Blocks& blocks);

}  // namespace gputco
