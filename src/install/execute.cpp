#include "gpuenv/install/execute.hpp"

#include <utility>

#include "bytecode.hpp"
#include "damage.hpp"
#include "destination.hpp"
#include "gpuenv/activate/undo.hpp"
#include "gpuenv/base/worker_pool.hpp"
#include "gpuenv/install/notices.hpp"
#include "gpuenv/os/umask.hpp"
#include "gpuenv/prefix/digests.hpp"
#include "gpuenv/prefix/environments.hpp"
#include "gpuenv/prefix/install.hpp"
#include "gpuenv/prefix/installation.hpp"
#include "gpuenv/registry/credentials.hpp"
#include "standalone_prefix.hpp"

namespace gpuenv::install {
namespace {

/// Takes a lease on the generation that the plan reuses. Returns false if that has been removed since planning.
bool secure_existing(const InstallPlan& plan) {
  // `gc` never touches a standalone prefix, and the caller of a repair holds a lease already.
  if (!plan.existing || plan.request.is_standalone() || plan.request.mode == Mode::repair) return true;
  return prefix::hold(*plan.existing, os::ProcessId::self());
}

/// Drops the damaged store entries and fetches the missing ones. Returns the function that finds a package's entry,
/// which is empty if the plan needs nothing from the store.
prefix::EntryOf fill_store(InstallPlan& plan, PackageSource& packages) {
  if (plan.existing && plan.damaged.empty()) return nullptr;
  const lock::Target& target = plan.request.target();
  const Depth depth = plan.request.mode == Mode::repair ? Depth::hashes : Depth::sizes;
  for (const lock::Package& package : plan.damaged) {
    // The entry is checked again, since another command may have replaced it and be installing from it.
    const Sha256 entry = packages.entry_of(package, target);
    if (is_damaged(packages.store(), entry, package, depth, true)) packages.store().drop(entry);
  }
  // Only now is it known what building a dropped wheel again has to download.
  if (!plan.damaged.empty()) plan.downloads = packages.downloads(target, {});
  return packages.prepare(target);
}

/// Some packages list wrong digests for their files. A file that has just come out of a checked archive is right all
/// the same, so its digest is recorded, or else each repair would find the same damage again.
void trust_fresh_files(const fs::path& root, const Strings& fetched) {
  const auto file_manifest = prefix::FileManifest::read(root);
  Strings fresh;
  for (const auto& [path, file] : file_manifest) {
    if (contains(fetched, file.owner) && !path.ends_with(".pyc")) fresh.emplace_back(path);
  }
  prefix::note_digests(root, prefix::rehash(root, file_manifest, fresh).changed);
}

/// Sets one flag in the prefix's record, from which the next generation inherits it.
void remember(const fs::path& root, bool prefix::Installation::*flag) {
  prefix::Installation installation = prefix::read_installation(root);
  try {
    if (!std::exchange(installation.*flag, true)) prefix::write_installation(root, installation);
  } catch (const std::exception&) {
    return;  // The home is read-only.
  }
}

/// Links the packages into a new prefix, and adds to a new or an existing one what the plan asks for besides.
void fill_prefix(const InstallPlan& plan, const fs::path& root, const prefix::EntryOf& entry_of,
                 const BytecodeExchange& bytecode, const Context& context, Reporter& reporter) {
  const lock::Target& target = plan.request.target();
  const bool is_repair = plan.request.mode == Mode::repair;
  const os::Environment environment = registry::without_secrets(activate::deactivated(context.environment));
  std::optional<os::OwnUmask> umask;
  if (plan.request.is_standalone()) umask.emplace();

  if (!plan.existing) {
    reporter.note("Installing " + counted(target.packages.size(), "package"));
    WorkerPool pool(1);
    auto prepared = pool.submit([&] { bytecode.prepare(); });
    prefix::install(root, target, entry_of, plan.link_mode, environment, reporter);
    prepared.get();
    bytecode.restore(root);
    if (is_repair) trust_fresh_files(root, plan.fetched_files());
  } else if (plan.link_mode == prefix::LinkMode::copy && !is_repair) {
    remember(root, &prefix::Installation::copied);  // Planning has found that it has no hard links.
  }
  if (plan.compiles) {
    compile_bytecode(root, target, environment, reporter);
    remember(root, &prefix::Installation::compiled);
  }
}

/// Flushing a new prefix during its checks leaves little to do for the flush that precedes the switch.
std::optional<verify::Report> verify_while_flushing(const InstallPlan& plan, const prefix::Generation& generation,
                                                    const Context& context, Reporter& reporter) {
  if (!context.verify) return std::nullopt;
  reporter.note("Verifying");
  if (plan.existing) return context.verify(generation, plan);
  WorkerPool pool(1);
  auto flush = pool.submit([&] { os::File::open(generation.prefix).sync_filesystem(); });
  verify::Report report = context.verify(generation, plan);
  flush.get();
  return report;
}

}  // namespace

Outcome execute(InstallPlan plan, PackageSource& packages, const Context& context, Reporter& reporter) {
  while (!secure_existing(plan)) plan = plan_install(std::move(plan.request), packages);
  for (const std::string& warning : plan.warnings) reporter.warn(warning);
  const std::unique_ptr<Destination> destination = destination_of(plan, reporter);

  const prefix::EntryOf entry_of = fill_store(plan, packages);
  prefix::Generation generation = destination->open();
  const BytecodeExchange bytecode(plan, packages);
  fill_prefix(plan, generation.prefix, entry_of, bytecode, context, reporter);

  std::optional<verify::Report> report = verify_while_flushing(plan, generation, context, reporter);
  // What the few checks of an update compile is left for the next update to save.
  const bool is_update = plan.request.mode == Mode::update && !plan.replaced.empty();
  if (plan.compiles || (report && !is_update)) bytecode.save(generation.prefix);
  if (report && !(context.accept ? context.accept(*report) : report->ok())) {
    plan.action = Action::rejected;
    return {std::move(plan), std::nullopt, std::move(report)};
  }

  generation = destination->publish();
  show_licences(generation, plan.request.target(), plan.request.home, context.recipes, reporter);
  return {std::move(plan), std::move(generation), std::move(report)};
}

Outcome preview(InstallPlan plan, Reporter& reporter) {
  for (const std::string& warning : plan.warnings) reporter.warn(warning);
  try {
    if (plan.request.is_standalone() && !plan.existing) StandalonePrefix::require_available(plan.request.standalone);
  } catch (const Error& error) {
    reporter.warn(std::string("the installation would fail: ") + error.what());
  }
  std::optional<prefix::Generation> generation = plan.existing;
  return {std::move(plan), std::move(generation), std::nullopt};
}

}  // namespace gpuenv::install
