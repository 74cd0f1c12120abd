#include "pypi/indexes.hpp"

#include "stack/builds.hpp"

namespace gpuenv::resolve {
namespace {

/// Tells whether neither the manifest nor a recipe says where the package is.
bool may_be_anywhere(const ResolveRequest& request, const std::string& name) {
  return !request.indexes.contains(name) && framework_of(request, name) == nullptr;
}

}  // namespace

std::string index_for(PypiContext& pypi, const std::string& name) {
  const TextMap& found = pypi.provider.retry().private_indexes;
  if (found.contains(name)) return found.at(name);
  for (const std::string& index : pypi.request.asked_first) {
    if (may_be_anywhere(pypi.request, name) && !pypi.metadata.index_files(index, name).empty()) return index;
  }
  return pypi.request.index_of(name);
}

void prefetch(PypiContext& pypi, const std::string& name) {
  const ResolveRequest& request = pypi.request;
  const bool is_open = !request.asked_first.empty() && may_be_anywhere(request, name);
  pypi.metadata.prefetch(is_open ? request.asked_first.front() : index_for(pypi, name), name);
}

void note_dependency(PypiContext& pypi, const std::string& index, const std::string& name) {
  TextMap& found = pypi.provider.retry().private_indexes;
  if (!pypi.request.is_private(index) || found.contains(name) || !may_be_anywhere(pypi.request, name) ||
      pypi.metadata.index_files(index, name).empty()) {
    return;
  }
  found.emplace(name, index);
  if (pypi.provider.find({PackageKind::pypi, name}) != nullptr) throw Restart{};
}

}  // namespace gpuenv::resolve
