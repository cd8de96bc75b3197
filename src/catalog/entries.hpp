#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/origin.hpp"
#include "base/strings.hpp"
#include "base/units.hpp"
#include "catalog/procurement.hpp"

// What a catalog holds. All prices are in US dollars, and an unknown is never zero.
namespace gputco {

/// The network between nodes. `tcpx` and `tcpxo` are GPUDirect over TCP, on Google's A3 High and A3 Mega.
enum class Interconnect : std::uint8_t { unknown, none, ethernet, tcpx, tcpxo, efa, roce, infiniband };
enum class Training : std::uint8_t { yes, fine_tuning, tiny_models, no };
/// What GPUs are compared on: language models in a good framework, in their maker's best case and in stock
/// fine-tuning code, and all other training.
enum class WorkKind : std::uint8_t { llm, llm_vendor, fine_tune, other };
inline constexpr std::array work_kinds{WorkKind::llm, WorkKind::llm_vendor, WorkKind::fine_tune,
                                       WorkKind::other};
enum class SystemClass : std::uint8_t { server, pcie_server, workstation, card, edge };

/// On premises and at the edge are both "owned".
[[nodiscard]] std::string_view name_of(Procurement procurement);
[[nodiscard]] std::string_view name_of(Interconnect interconnect);
[[nodiscard]] std::string_view name_of(Training training);
[[nodiscard]] std::string_view name_of(WorkKind kind);
[[nodiscard]] std::string_view name_of(SystemClass system_class);
/// These throw BadValue. A catalog prices on-demand, spot and reserved only.
[[nodiscard]] Procurement parse_pricing(std::string_view text);
[[nodiscard]] Procurements parse_procurements(std::string_view text);
[[nodiscard]] Interconnect parse_interconnect(std::string_view text);
[[nodiscard]] Training parse_training(std::string_view text);
[[nodiscard]] WorkKind parse_work_kind(std::string_view text);
[[nodiscard]] SystemClass parse_system_class(std::string_view text);

/// Whether the network is built for training across nodes.
[[nodiscard]] constexpr bool is_fabric(Interconnect interconnect) {
  return interconnect >= Interconnect::tcpx;
}

/// The work that a GPU does in an hour of training, with an H100 SXM as 1.
struct RelativeSpeed {
  double value = 1;
  double spread = 1;  ///< Four jobs in five lie within this factor of it, either way.
  SharedOrigin origin;
  bool is_for_any_kind = false;  ///< It is the one `speed` of a table of GPUs.

  /// A catalog marks an estimate by that word in its source.
  [[nodiscard]] bool is_estimate() const { return contains(origin->source, "estimate"); }
};

struct Gpu {
  std::string id;
  std::string name;
  std::vector<std::string> aliases;
  std::string vendor;
  double memory_gb = 0;
  std::optional<double> bf16_tflops;  ///< Dense, without sparsity.
  std::optional<double> fp8_tflops;
  std::optional<double> memory_gb_per_s;
  std::optional<double> link_gb_per_s;
  std::optional<double> watts;
  Training trains = Training::yes;
  SharedOrigin origin;
  std::optional<double>
      reported_mib;                  ///< The memory that its driver reports, which may be below `memory_gb`.
  std::optional<double> mig_slices;  ///< The parts that MIG cuts its cores into.
  bool is_mig_instance = false;
  std::array<std::optional<RelativeSpeed>, work_kinds.size()> speeds;

  [[nodiscard]] double memory_gib() const { return reported_mib ? *reported_mib / 1024 : memory_gb; }
  /// Null where it is not known.
  [[nodiscard]] const RelativeSpeed* speed_at(WorkKind kind) const {
    const std::optional<RelativeSpeed>& known = speeds.at(static_cast<std::size_t>(kind));
    return known ? &*known : nullptr;
  }
  [[nodiscard]] std::optional<double> speed(WorkKind kind) const {
    return speed_at(kind) != nullptr ? std::optional(speed_at(kind)->value) : std::nullopt;
  }
  /// Multiplies its peaks and its speeds.
  void scale_computing(double factor);
};

/// A constant of the speed model. It is catalog data so that a lock file pins it.
struct SpeedConstantRow {
  std::string name;
  double value = 0;
  SharedOrigin origin;
};

/// Hardware to buy: a server, a workstation, a card or an edge device.
struct System {
  std::string id;
  std::string name;
  SystemClass system_class = SystemClass::server;
  std::string gpu;
  double gpus = 1;
  double price_per_node = 0;
  double load_kw = 0;
  double idle_kw = 0;
  double rated_kw = 0;
  Interconnect interconnect = Interconnect::unknown;
  std::string power_source;
  SharedOrigin origin;
};

/// One way of renting one instance type in one region.
struct Offer {
  std::string provider;
  std::string instance;
  std::string region;
  std::string gpu;
  double gpus = 1;
  Procurement pricing = Procurement::on_demand;
  int term_months = 0;
  std::string plan;  ///< Tells apart commitments of one term, such as "all upfront".
  double price_per_node_hour = 0;
  double upfront_per_node = 0;
  Interconnect interconnect = Interconnect::unknown;
  std::optional<bool> dedicated;
  std::optional<double> min_gpus;  ///< The least that is sold at this price.
  std::optional<double> max_gpus;  ///< The most that a buyer can count on at this price.
  std::optional<double> prepaid;   ///< The share of a term's hourly charges that is paid on signing.
  SharedOrigin origin;
  std::string suspect;   ///< Why its price is doubted, if it is.
  bool vouched = false;  ///< The user has checked it, so that it is not doubted again.

  [[nodiscard]] std::string id() const { return provider + "/" + instance; }
  [[nodiscard]] bool is_same_instance(const Offer& other) const {
    return instance == other.instance && provider == other.provider;
  }
  /// Equal for two rows that price the same thing.
  [[nodiscard]] std::string key() const;
  /// With the upfront spread over the term.
  [[nodiscard]] double effective_per_node_hour() const {
    return price_per_node_hour + (term_months > 0 ? upfront_per_node / (term_months * hours_per_month) : 0);
  }
  [[nodiscard]] double effective_per_gpu_hour() const { return effective_per_node_hour() / gpus; }
  /// "on-demand", "spot" or "reserved 3y".
  [[nodiscard]] std::string terms() const;
  /// Whether it is from a catalog that the user gave, and not a built-in, downloaded or pinned row.
  [[nodiscard]] bool is_users_own() const { return !origin->where.file.empty(); }
  /// No default adds to an upfront that is stated, or to the terms of a user's own quote.
  [[nodiscard]] bool takes_default_prepayment() const {
    return pricing == Procurement::reserved && !prepaid && upfront_per_node == 0 && !is_users_own();
  }
};

/// "3y" or "18m".
[[nodiscard]] std::string term_label(int months);

struct Region {
  std::string provider;
  std::string name;
  std::vector<std::string> places;  ///< Such as de, eu and europe.
  SharedOrigin origin;
};

/// The value that a scenario key takes for a provider, a pricing, a class of system or a country.
struct Default {
  /// Any one of these selects it: "provider:aws", or conditions that must all hold, as
  /// "country:de+tariff:home".
  std::vector<std::string> applies_to;
  std::string key;
  std::string value;
  SharedOrigin origin;

  [[nodiscard]] bool is_for_a_country() const { return contains(applies_to.front(), "country:"); }
};

/// The provider of the rows that are the median of the GPU clouds' published contracts, and no one's offer.
inline constexpr std::string_view typical_provider = "typical";

}  // namespace gputco
