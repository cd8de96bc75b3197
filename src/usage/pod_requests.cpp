#include "usage/pod_requests.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/figures.hpp"
#include "base/lists.hpp"
#include "base/strings.hpp"
#include "text/columns.hpp"

namespace gputco {
namespace {

/// Where Prometheus adds a label of the same name for the exporter, the pod's own becomes "exported_".
const std::string& label_of_pod(const Node& labels, const std::string& name) {
  const std::string& exported = labels["exported_" + name].text;
  return exported.empty() ? labels[name].text : exported;
}

/// Two exporters report the same pod, and a GPU's request is the same as its limit.
bool is_of_the_exporter(const Node& label, const Node& labels) {
  constexpr auto keys =
      std::to_array<std::string_view>({"__name__", "instance", "job", "endpoint", "service", "prometheus"});
  return includes(keys, label.key) || label.key.ends_with("replica") ||
         label.key.starts_with("kubernetes_") || label.key.starts_with("app_kubernetes_io_") ||
         label.key == "pod_template_hash" || labels.find("exported_" + label.key) != nullptr;
}

/// From a label that a query joined from the node, and from a resource such as "nvidia_com_mig_3g_20gb".
std::string gpu_type_of(const Node& labels) {
  std::string type;
  for (const char* name :
       {"label_nvidia_com_gpu_product", "label_cloud_google_com_gke_accelerator", "modelName", "gpu_type"}) {
    if (type.empty()) type = labels[name].text;
  }
  const std::string& resource = labels["resource"].text;
  const std::size_t mig = resource.find("mig_");
  return mig == std::string::npos
             ? type
             : std::string(trimmed(type + " mig " + replaced(resource.substr(mig + 4), "_", ".")));
}

}  // namespace

bool PodRequests::is_named(const Node& labels) {
  return labels["__name__"].text.starts_with("kube_pod_container_resource_");
}

bool PodRequests::is_of_a_pod(const Node& labels) {
  return is_named(labels) || (labels["__name__"].text.empty() && !label_of_pod(labels, "pod").empty());
}

void PodRequests::add(const Node& labels, const std::vector<Sample>& points) {
  has_series_ = true;
  is_raw_ = is_raw_ || is_named(labels);
  const std::string& resource = labels["resource"].text;
  const bool is_gpu =
      resource.empty() || (mentions(resource, {"gpu", "mig"}) && !mentions(resource, {"mem", "core"}));
  if (!is_gpu) return;
  std::set<std::string> parts;
  for (const Node& label : labels.children) {
    if (!is_of_the_exporter(label, labels))
      parts.insert(replaced(label.key, "exported_", "") + "=" + label.text);
  }
  const std::string name = join({parts.begin(), parts.end()}, "\n");
  SampleStream& stream = (label_of_pod(labels, "node").empty() ? without_node_ : placed_)[name];
  stream.gpu_type = gpu_type_of(labels);
  stream.is_identified = true;
  stream.samples.insert(stream.samples.end(), points.begin(), points.end());
}

SampleStreams PodRequests::streams(const std::string& file, UsageSink& sink) && {
  // A query that sums the label away leaves no pod a node.
  if (!is_raw_ && placed_.empty()) return std::move(without_node_);
  if (is_raw_) {
    sink.warn(
        "finished_pods",
        fmt::format(
            "{} holds requests, which Kubernetes still reports after a pod has finished. Unless such pods "
            "are deleted at once, keep only running ones: docs/usage.md has the query.",
            file));
  }
  double most = 0;
  for (const auto& [name, stream] : without_node_) {
    for (const Sample& sample : stream.samples) most = std::fmax(most, sample.value);
  }
  if (most > 0) {
    sink.warn(
        "pending_pods",
        fmt::format(
            "In {}, {} waited for a node, for up to {}. That time is not use, so the demand was higher.",
            file, show_count(without_node_.size(), "container"), show_count(most, "GPU")));
  }
  return std::move(placed_);
}

}  // namespace gputco
