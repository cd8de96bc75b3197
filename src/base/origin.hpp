#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/date.hpp"
#include "base/diagnostics.hpp"

namespace gputco {

/// Where a value came from.
struct Origin {
  enum class Kind : std::uint8_t { file, flag, catalog, standard, derived };

  Kind kind = Kind::standard;
  Position where;
  std::string source;  ///< A catalog row's citation, or how a derived value was worked out.
  std::optional<Date> as_of;
  bool is_estimate = false;  ///< Of a catalog's speed: it was not measured.

  [[nodiscard]] bool is_written() const { return kind == Kind::file || kind == Kind::flag; }
  /// A catalog marks an assumption by the first word of its source.
  [[nodiscard]] bool is_assumption() const { return source.starts_with("assumption"); }
  /// It marks an estimate in the same way.
  [[nodiscard]] bool cites_estimate() const { return source.starts_with("estimate"); }
  [[nodiscard]] std::string_view kind_name() const;
  [[nodiscard]] std::string text() const;
};

/// Many values share one origin, such as those of a catalog row.
using SharedOrigin = std::shared_ptr<const Origin>;

[[nodiscard]] SharedOrigin written_at(Position where);
[[nodiscard]] SharedOrigin cited(std::string source, std::optional<Date> as_of, Position where = {});
[[nodiscard]] SharedOrigin derived_by(std::string method);
[[nodiscard]] const SharedOrigin& standard_default();

}  // namespace gputco
