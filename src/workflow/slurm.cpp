#include "gpuenv/workflow/slurm.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/base/worker_pool.hpp"
#include "gpuenv/manifest/manifest.hpp"
#include "gpuenv/manifest/open_editor.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/os/user_files.hpp"

namespace gpuenv::workflow {
namespace {

constexpr std::size_t jobs_at_once = 16;

struct Node {
  std::string name;
  bool has_gpus = false;
  os::Outcome answer;
};

std::vector<Node> list_nodes(const std::string& partition, const os::Environment& environment) {
  if (!os::find_program("sinfo", environment)) {
    throw Error(Failure::other, "there is no sinfo on PATH").with_hint("run this on a login node");
  }
  const os::Outcome listing = os::run({{"sinfo", "--noheader", "--Node", "--partition=" + partition, "--format=%N %G"},
                                       environment,
                                       {},
                                       std::chrono::minutes(1)});
  if (!listing.ok()) {
    throw Error(Failure::other, "sinfo " + listing.ending()).with_details(last_lines(listing.errors, 5));
  }
  std::vector<Node> nodes;
  for (const std::string& line : split(listing.output, '\n')) {
    const auto [name, resources] = cut(trim(line), " ");
    if (!name.empty()) nodes.push_back({std::string(name), contains(resources, "gpu")});
  }
  if (nodes.empty()) {
    throw Error(Failure::input, "the partition '" + partition + "' has no nodes")
        .with_hint("'sinfo -s' lists the partitions");
  }
  return nodes;
}

/// Adds one node's output of `gpuenv host --json` to the partition, keeping the oldest driver and glibc.
void merge(const Value& report, const std::string& node, Partition& partition) {
  nvidia::TargetHost& host = partition.host;
  const Platform platform = recipe::read_platform(report.required("platform"));
  if (!partition.nodes.empty() && platform != host.platform) {
    throw Error(Failure::other, node + " has a different CPU architecture from " + partition.nodes.front());
  }
  host.platform = platform;
  for (const auto& [key, oldest] : {std::pair("driver", &host.driver), std::pair("glibc", &host.glibc)}) {
    const auto version = recipe::read_numbers(report[key]);
    if (version && (!*oldest || *version < **oldest)) *oldest = version;
  }
  for (const Value& entry : report["gpus"].items()) {
    const nvidia::Gpu gpu{entry["name"].text_or(""), nvidia::Capability::parse(entry["capability"].text_or(""))};
    if (std::find(host.gpus.begin(), host.gpus.end(), gpu) == host.gpus.end()) host.gpus.push_back(gpu);
  }
  partition.nodes.push_back(node);
}

}  // namespace

Partition survey_partition(const std::string& name, const Strings& srun_options, std::uint64_t wait_seconds,
                           const Settings& settings, Reporter& reporter) {
  std::vector<Node> nodes = list_nodes(name, settings.environment);
  reporter.note("Asking " + counted(nodes.size(), "node"));
  parallel_for(
      jobs_at_once, nodes.size(),
      [&](std::size_t i) {
        Strings command{"srun",
                        "--quiet",
                        "--job-name=gpuenv",
                        "--partition=" + name,
                        "--nodelist=" + nodes[i].name,
                        "--nodes=1",
                        "--ntasks=1",
                        "--time=2",
                        fmt::format("--immediate={}", wait_seconds)};
        if (nodes[i].has_gpus) command.emplace_back("--gres=gpu:1");
        command.insert(command.end(), srun_options.begin(), srun_options.end());
        command.insert(command.end(), {os::own_program().string(), "host", "--json"});
        nodes[i].answer =
            os::run({command, settings.environment, {}, std::chrono::seconds(wait_seconds) + std::chrono::minutes(3)});
      },
      os::check_interrupt);

  Partition partition;
  for (const Node& node : nodes) {
    // The cluster's prolog may print too, so the JSON is cut out of the output.
    const std::string& output = node.answer.output;
    if (node.answer.ok() && contains(output, "{\n")) {
      const std::size_t start = output.find("{\n");
      merge(parse_json(output.substr(start, output.find("\n}", start) + 2 - start), "the answer of " + node.name),
            node.name, partition);
    } else {
      partition.silent.push_back(node.name);
      reporter.warn(node.name + " did not answer: " + join(last_lines(node.answer.errors, 1), ""));
    }
  }
  if (partition.nodes.empty()) {
    throw Error(Failure::other, "no node answered")
        .with_hint("give more time with --wait, or srun's options after '--'");
  }
  return partition;
}

void save_target(const fs::path& file, const std::string& name, const std::string& description) {
  manifest::read_manifest(file);  // An invalid manifest is refused rather than edited.
  const os::DirectoryLock exclusive(os::real_directory_of(file));
  for (bool is_saved = false; !is_saved;) {
    const std::string original = os::read_file(file);
    const auto editor = manifest::open_editor(original, file);
    editor->put_target(name, description);
    is_saved = os::save_if_unchanged(file, original, editor->bytes());
  }
}

}  // namespace gpuenv::workflow
