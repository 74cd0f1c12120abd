#pragma once

#include "gpuenv/build/builder.hpp"
#include "gpuenv/prefix/install.hpp"
#include "gpuenv/resolve/resolve.hpp"
#include "gpuenv/workflow/sources.hpp"
#include "places.hpp"

namespace gpuenv::workflow {

/// The network, the store and the builder, wired together for one command.
class Workbench final : public resolve::Workshop {
 public:
  /// `manifest` may be null. `project` is its file or the lock's, to which paths are relative.
  Workbench(const Settings& settings, const manifest::Manifest* manifest, const fs::path& project, Reporter& reporter);

  [[nodiscard]] resolve::Catalog& catalog() { return catalog_; }
  [[nodiscard]] Places& places() { return places_; }
  [[nodiscard]] Reporter& reporter() const { return reporter_; }
  [[nodiscard]] const Sources& sources() const { return sources_; }
  [[nodiscard]] bool is_offline() const { return fetcher_.offline(); }
  [[nodiscard]] const store::Store& store() const { return store_; }
  [[nodiscard]] const build::Builder& builder() const { return builder_; }

  /// The files that installing `target` takes and the store lacks, those of builds included.
  [[nodiscard]] std::vector<lock::Package> missing(const lock::Target& target) const;
  [[nodiscard]] std::string address_of(const std::string& source) const { return sources_.url(source); }
  /// The address of its file.
  std::string locate(const lock::Package& package, Platform platform);
  /// Finds them at their sources and brings them into the store.
  void fetch_missing(const lock::Target& target);
  /// Moves the source that caused `error` on to its next address, and says so. False when there is none.
  bool fail_over(const Error& error);
  /// Fetches and builds all that installing `target` takes.
  [[nodiscard]] prefix::EntryOf prepare(const lock::Target& target);

  Inspection inspect(const std::string& source, const std::string& url, const std::string& file,
                     const std::optional<Sha256>& sha256) override;
  Strings further_build_requirements(const lock::Package& sdist, const std::vector<lock::Package>& python) override;
  std::string build_metadata(const lock::Package& sdist, const std::vector<lock::Package>& python) override;
  /// A backend's answer, from the cache or else from `ask`.
  std::string backend_answer(const std::string& question, const lock::Package& sdist, const lock::Target& target,
                             const std::function<std::string()>& ask);

 private:
  void add_missing(const lock::Package& package, const lock::Target& target, std::set<std::string>& seen,
                   std::vector<lock::Package>& missing) const;
  /// A package's own URL with the secrets that a lockfile leaves out, which the manifest has.
  [[nodiscard]] std::string whole_url(const lock::Package& package) const;
  void fetch_from_present_addresses(const lock::Target& target);
  struct Located {
    std::vector<store::Artifact> artifacts;
    std::optional<Error> lacking;  // for a package that another mirror may have
  };
  Located locate_all(const std::vector<lock::Package>& packages, Platform platform);

  const manifest::Manifest* manifest_;
  Reporter& reporter_;
  fetch::Fetcher fetcher_;
  fetch::Cache cache_;
  Sources sources_;
  resolve::Catalog catalog_;
  store::Store store_;
  build::Builder builder_;
  Places places_;
};

/// The store entry that is installed for `package`: its own, or that of the wheel built from it.
Sha256 installed_entry(const store::Store& store, const lock::Package& package, const lock::Target& target);

}  // namespace gpuenv::workflow
