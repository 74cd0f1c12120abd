#include <fmt/core.h>

#include "gpuenv/fetch/url.hpp"
#include "gpuenv/interop/export.hpp"
#include "gpuenv/lock/graph.hpp"

namespace gpuenv::interop {
namespace {

std::string purl_of(const lock::Package& package) {
  const auto encoded = fetch::percent_encode;
  const char* type = package.is_conda() ? "conda" : package.is_python() && !package.is_direct() ? "pypi" : "generic";
  std::string purl = fmt::format("pkg:{}/{}@{}", type, encoded(package.name), encoded(package.version));
  if (!package.is_conda()) return purl;
  return fmt::format("{}?build={}&channel={}&subdir={}", purl, encoded(package.build_string()), package.source(),
                     encoded(package.conda().subdir));
}

}  // namespace

std::string cyclonedx(const Exported& what) {
  const auto& packages = what.target.packages;
  const lock::Graph graph = lock::graph_of(what.target);
  Value components = Value::list();
  Value dependencies = Value::list();
  for (std::size_t i = 0; i < packages.size(); ++i) {
    const lock::Package& package = packages[i];
    Value component = Value::map().set("type", "library").set("bom-ref", purl_of(package)).set("name", package.name);
    component.set("version", package.version).set("purl", purl_of(package));
    // The digest of a directory or a commit is gpuenv's own, which no other tool could repeat.
    if (package.kind() != lock::Kind::git && package.kind() != lock::Kind::path) {
      component.set("hashes",
                    Value::list().push(Value::map().set("alg", "SHA-256").set("content", package.sha256.hex())));
    }
    components.push(std::move(component));
    Strings needed;
    for (const lock::Edge& edge : graph.needs[i]) needed.push_back(purl_of(packages[edge.other]));
    dependencies.push(Value::map().set("ref", purl_of(package)).set("dependsOn", needed));
  }
  Value bom = Value::map().set("bomFormat", "CycloneDX").set("specVersion", "1.5").set("version", 1);
  bom.set("metadata", Value::map().set("component", Value::map().set("type", "application").set("name", what.name)));
  return to_json(bom.set("components", std::move(components)).set("dependencies", std::move(dependencies)));
}

}  // namespace gpuenv::interop
