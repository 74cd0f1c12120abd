#include "gpuenv/resolve/catalog.hpp"

namespace gpuenv::resolve {

conda::Channel& Catalog::channel(const std::string& source, Platform platform) {
  const auto known = channels_.find({source, platform});
  return known != channels_.end()
             ? known->second
             : channels_.try_emplace({source, platform}, address_of_(source), platform, cache_).first->second;
}

python::Index& Catalog::index(const std::string& source) {
  const auto known = indexes_.find(source);
  return known != indexes_.end() ? known->second
                                 : indexes_.try_emplace(source, address_of_(source), cache_).first->second;
}

Error source_error(const Error& error, const std::string& source) {
  if (error.failure() != Failure::download) return error;
  return error.within("source '" + source + "'")
      .with_hint(error.hints().empty() ? "'gpuenv config' shows where its address comes from" : "");
}

}  // namespace gpuenv::resolve
