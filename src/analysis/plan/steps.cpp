#include "analysis/plan/steps.hpp"

#include <algorithm>
#include <set>

#include "scenario/dates.hpp"

namespace gputco {
namespace {

/// As a share of the month's peak.
constexpr double sharp_rise = 0.15;
constexpr std::size_t most_jumps = 24;

Key date_key(const Option& option) {
  return option.is(procured::owned) ? Key("order_month") : Key("from");
}

bool is_drawn_system(const Case& base, const Option& option) {
  return base.settings().drawn_from_catalog && option.is(procured::owned) && !option.has_written_key();
}

bool is_size_or_date(const Setting& setting) {
  return setting.key == Key("nodes") || setting.key == Key("order_month") || setting.key == Key("from");
}

bool restates_only_what(const Section& one, const Section& other) {
  return std::ranges::all_of(one.settings(), [&](const Setting& setting) {
    if (!setting.purchase || is_size_or_date(setting)) return true;
    return std::ranges::any_of(other.settings(), [&](const Setting& theirs) {
      return theirs.key == setting.key && theirs.index == setting.index && theirs.point == setting.point &&
             theirs.number() == setting.number() && theirs.text == setting.text;
    });
  });
}

/// Purchases that differ only in size and date are one quote, which holds from the earliest of them.
std::vector<Quote> quotes_of(const Option& option, std::size_t fleet) {
  const int earliest = option.terms.whole(date_key(option));
  if (!option.has_purchases()) return {{fleet, option.terms, earliest}};
  std::vector<Quote> written = mapped(option.terms.purchases(), [&](std::size_t purchase) {
    Section terms = option.terms.of_purchase(purchase);
    const int month = is_owned_already(terms) ? 0 : std::max(terms.whole(date_key(option)), earliest);
    return Quote{fleet, std::move(terms), month};
  });
  std::ranges::stable_sort(written, {}, &Quote::month);
  std::vector<Quote> quotes;
  for (Quote& quote : written) {
    const auto is_same = [&](const Quote& known) {
      return !known.terms.has("until") && !is_owned_already(known.terms) &&
             restates_only_what(known.terms, quote.terms) && restates_only_what(quote.terms, known.terms);
    };
    if (std::ranges::none_of(quotes, is_same)) quotes.push_back(std::move(quote));
  }
  return quotes;
}

/// The months, up to `last`, in which a quote can be taken. Its service begins `delay` months later.
std::set<int> months_of(const Quote& quote, const StepDates& dates, int delay, int last) {
  std::set<int> months;
  for (int month = quote.month; month <= last; month += dates.every_months) months.insert(month);
  for (const int first_month : dates.first_months) {
    if (first_month - delay > quote.month) months.insert(first_month - delay);
  }
  return months;
}

void add_orders(const Quote& quote, std::size_t place, const StepDates& dates, int horizon,
                std::vector<Step>& steps) {
  const Section& terms = quote.terms;
  const int delay = terms.whole("lead_time_months") + 1;
  const std::optional<Key> life = life_until_retired(terms);
  for (const int month : months_of(quote, dates, delay, horizon - delay)) {
    const int last = life ? std::min(month + delay - 1 + terms.whole(*life), horizon) : horizon;
    steps.push_back({quote.fleet, place, month, month, month + delay, last, terms.truth("replace") == true});
    if (is_owned_already(terms)) return;
  }
}

/// A contract that may renew is a step both as one term and as all its terms to the horizon, since only a
/// renewal is charged pro rata there.
void add_contracts(const Quote& quote, std::size_t place, const StepDates& dates, int horizon,
                   std::vector<Step>& steps) {
  const FirstTerm term(quote.terms);
  const bool has_fixed_end = quote.terms.has("until");
  for (const int month :
       months_of(quote, dates, 0, has_fixed_end ? std::min(term.until, horizon) : horizon)) {
    const int last = has_fixed_end ? term.until : month + term.months() - 1;
    steps.push_back({quote.fleet, place, month, month - 1, month, std::min(last, horizon)});
    if (term.renews && last < horizon)
      steps.push_back({quote.fleet, place, month, month - 1, month, horizon, true});
    if (has_fixed_end) return;
  }
}

std::vector<Step> steps_of(const Option& option, const Quote& quote, std::size_t place,
                           const StepDates& dates, int horizon) {
  std::vector<Step> steps;
  (option.is(procured::owned) ? add_orders : add_contracts)(quote, place, dates, horizon, steps);
  return steps;
}

}  // namespace

std::vector<int> months_demand_jumps(const Case& base) {
  const SharedInputs shared(base);
  Evaluator values(shared.horizon_months, base.demand().levels());
  const CashFlow all = values.by_month(shared.demand.peak());
  const CashFlow left = values.by_month(Commitments(shared).rest.peak());
  std::vector<int> months;
  for (std::size_t month = 2; month < left.size() && months.size() < most_jumps; ++month) {
    if (left[month] - left[month - 1] > sharp_rise * all[month]) months.push_back(static_cast<int>(month));
  }
  return months;
}

bool has_purchase_too_early(const Option& option) {
  return std::ranges::any_of(option.terms.settings(), [&](const Setting& setting) {
    return setting.key == date_key(option) && setting.number() < option.terms.number(setting.key);
  });
}

StepChoices::StepChoices(const Case& base, std::vector<const FleetChoice*> usable, const StepDates& dates)
    : calendar(base.calendar()), fleets(std::move(usable)) {
  std::erase_if(fleets, [&](const FleetChoice* fleet) {
    return std::ranges::all_of(quotes_of(*fleet->option, 0), [&](const Quote& quote) {
      return steps_of(*fleet->option, quote, 0, dates, calendar.horizon_months).empty();
    });
  });
  for (std::size_t fleet = 0; fleet < fleets.size(); ++fleet) {
    const Option& option = *fleets[fleet]->option;
    leaders.emplace_back();
    alternatives.emplace_back();
    for (std::size_t place = 0; place < fleets.size(); ++place) {
      const Option& other = *fleets[place]->option;
      if (!option.is_ranked() && other.overflow() == option.name) leaders.back().push_back(place);
      if (place != fleet && is_drawn_system(base, option) && is_drawn_system(base, other))
        alternatives.back().push_back(place);
    }
    for (Quote& quote : quotes_of(option, fleet)) {
      const std::vector<Step> own = steps_of(option, quote, quotes.size(), dates, calendar.horizon_months);
      steps.insert(steps.end(), own.begin(), own.end());
      if (!own.empty()) quotes.push_back(std::move(quote));
    }
  }
  std::ranges::stable_sort(steps, {}, [](const Step& step) { return std::pair(step.fleet, step.month); });
}

bool StepChoices::uses(const StepSizes& sizes, std::size_t fleet) const {
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (steps[i].fleet == fleet && sizes[i] > 0) return true;
  }
  return false;
}

Option StepChoices::option_with(std::size_t fleet, const std::vector<std::pair<Step, int>>& sized) const {
  const Option& written = *fleets[fleet]->option;
  Option option = written;
  Section& terms = option.terms;
  terms.remove_where([](const Setting& setting) { return setting.purchase || setting.key == Key("nodes"); });
  for (std::size_t purchase = 0; purchase < sized.size(); ++purchase) {
    const auto& [step, size] = sized[purchase];
    const Quote& quote = quotes[step.quote];
    terms.add({{"nodes", 0, purchase}, size * fleets[fleet]->nodes_a_step, chosen_by_plan()});
    if (!is_owned_already(quote.terms))
      terms.add(month_setting({date_key(written), 0, purchase}, step.month, calendar, chosen_by_plan()));
    for (Setting setting : quote.terms.settings()) {
      if (!setting.purchase || is_size_or_date(setting)) continue;
      setting.purchase = purchase;
      terms.add(std::move(setting));
    }
    const bool is_owned = written.is(procured::owned);
    if ((is_owned ? quote.terms.truth("replace") == true : FirstTerm(quote.terms).renews) != step.renews)
      terms.add({{is_owned ? Key("replace") : Key("renew"), 0, purchase},
                 step.renews ? 1.0 : 0.0,
                 chosen_by_plan()});
  }
  return option;
}

Case StepChoices::case_with(const Case& base, const StepSizes& sizes, const std::vector<std::size_t>& order,
                            const BurstChain& burst) const {
  std::vector<Option> links;
  for (const std::size_t fleet : order) {
    std::vector<std::pair<Step, int>> sized;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      if (steps[i].fleet == fleet && sizes[i] > 0) sized.emplace_back(steps[i], sizes[i]);
    }
    if (!sized.empty()) links.push_back(option_with(fleet, sized));
  }
  return base.with_options(chained(std::move(links), burst));
}

}  // namespace gputco
