// Writes a CycloneDX 1.5 software bill of materials.
#include <fmt/core.h>

#include "export/package_lists.hpp"
#include "gpuenv/fetch/url.hpp"
#include "gpuenv/lock/graph.hpp"

namespace gpuenv::interop {
namespace {

/// Returns the package URL (purl) by which vulnerability scanners identify a package.
std::string purl_of(const lock::Package& package) {
  const auto encoded = [](const std::string& text) { return fetch::percent_encode(text); };
  const std::string release = encoded(package.name) + "@" + encoded(package.version);
  if (const auto* conda = package.from<lock::CondaOrigin>()) {
    return fmt::format("pkg:conda/{}?build={}&channel={}&subdir={}", release, encoded(conda->build), conda->channel,
                       encoded(conda->subdir));
  }
  return (package.from<lock::IndexOrigin>() != nullptr ? "pkg:pypi/" : "pkg:generic/") + release;
}

}  // namespace

std::string cyclonedx(const ExportInput& input) {
  const auto& packages = input.target.packages;
  const lock::Graph graph = lock::graph_of(input.target);
  Value components = Value::list();
  Value dependencies = Value::list();
  for (std::size_t i = 0; i < packages.size(); ++i) {
    const lock::Package& package = packages[i];
    Value component = Value::map().set("type", "library").set("bom-ref", purl_of(package)).set("name", package.name);
    component.set("version", package.version).set("purl", purl_of(package));
    if (has_file_hash(package)) {
      component.set("hashes",
                    Value::list().push(Value::map().set("alg", "SHA-256").set("content", package.sha256.hex())));
    }
    components.push(std::move(component));
    Strings needed;
    for (const lock::Edge& edge : graph.needs[i]) needed.push_back(purl_of(packages[edge.other]));
    dependencies.push(Value::map().set("ref", purl_of(package)).set("dependsOn", needed));
  }
  Value bom = Value::map().set("bomFormat", "CycloneDX").set("specVersion", "1.5").set("version", 1);
  bom.set("metadata", Value::map().set("component", Value::map().set("type", "application").set("name", input.name)));
  return to_json(bom.set("components", std::move(components)).set("dependencies", std::move(dependencies)));
}

}  // namespace gpuenv::interop
