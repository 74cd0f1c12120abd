#include "package_sources.hpp"

#include "gpuenv/distribution/database.hpp"
#include "gpuenv/prefix/install.hpp"

namespace gpuenv::workflow {
namespace {

class FromSources final : public install::PackageSource {
 public:
  FromSources(const fs::path& file, const manifest::Manifest* manifest, const Settings& settings, Reporter& reporter)
      : file_(file), manifest_(manifest), settings_(settings), reporter_(reporter) {}

  const store::Store& store() override { return database().store(); }

  Sha256 entry_of(const lock::Package& package, const lock::Target& target) override {
    return distribution::installed_entry(store(), package, target);
  }

  std::vector<lock::Package> downloads(const lock::Target& target, const std::vector<lock::Package>& dropped) override {
    std::vector<lock::Package> packages = database().missing(target);
    for (const lock::Package& package : dropped) {
      if (!package.is_built()) packages.push_back(package);  // A wheel that was built is built again instead.
    }
    return packages;
  }

  prefix::EntryOf prepare(const lock::Target& target) override { return database().prepare(target); }

 private:
  /// Opens the database at first use, so that a `create` with nothing to do does not pay for it.
  distribution::DistributionDatabase& database() {
    if (!database_) database_.emplace(database_options(settings_), manifest_, file_, reporter_);
    return *database_;
  }

  const fs::path& file_;
  const manifest::Manifest* manifest_;
  const Settings& settings_;
  Reporter& reporter_;
  std::optional<distribution::DistributionDatabase> database_;
};

class FromPack final : public install::PackageSource {
 public:
  FromPack(const interop::Pack& pack, const fs::path& file, const fs::path& home, Reporter& reporter)
      : pack_(pack), file_(file), store_(home), reporter_(reporter) {
    prefix::require_usable_path(home);
  }

  const store::Store& store() override { return store_; }

  Sha256 entry_of(const lock::Package& package, const lock::Target& /*target*/) override {
    return pack_.entry_of(store_, package);
  }

  std::vector<lock::Package> downloads(const lock::Target& /*target*/,
                                       const std::vector<lock::Package>& /*dropped*/) override {
    return {};
  }

  prefix::EntryOf prepare(const lock::Target& /*target*/) override {
    reporter_.note("Unpacking " + file_.string());
    return pack_.unpack(store_);
  }

 private:
  const interop::Pack& pack_;
  const fs::path& file_;
  const store::Store store_;
  Reporter& reporter_;
};

}  // namespace

std::unique_ptr<install::PackageSource> package_source(const fs::path& file, const std::optional<interop::Pack>& pack,
                                                       const std::optional<manifest::Manifest>& manifest,
                                                       const Settings& settings, Reporter& reporter) {
  if (pack) return std::make_unique<FromPack>(*pack, file, settings.home, reporter);
  return std::make_unique<FromSources>(file, manifest ? &*manifest : nullptr, settings, reporter);
}

}  // namespace gpuenv::workflow
