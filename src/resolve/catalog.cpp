#include "gpuenv/resolve/catalog.hpp"

namespace gpuenv::resolve {

conda::Channel& Catalog::channel(const std::string& source, Platform platform) {
  const auto known = channels_.find({source, platform});
  return known != channels_.end()
             ? known->second
             : channels_.try_emplace({source, platform}, address_of_(source), platform, cache_).first->second;
}

python::Index& Catalog::index(const std::string& source) {
  if (const auto known = indexes_.find(source); known != indexes_.end()) return known->second;
  const auto [name, place] = cut(source, "/");
  const std::string address = address_of_(std::string(name));
  return indexes_
      .try_emplace(source, place.empty() ? address : address + "/" + std::string(place), cache_, !place.empty())
      .first->second;
}

Error source_error(const Error& error, const std::string& source) {
  if (error.failure() != Failure::download) return error;
  return error.within("source '" + std::string(cut(source, "/").first) + "'")
      .with_hint(error.hints().empty() ? "'gpuenv config' shows where its address comes from" : "");
}

}  // namespace gpuenv::resolve
