#include "properties.hpp"

#include <bzlib.h>
#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <stdexcept>

#include "gpuenv/archive/bzip2.hpp"
#include "gpuenv/binary/elf.hpp"
#include "gpuenv/conda/match_spec.hpp"
#include "gpuenv/nvidia/fatbin.hpp"
#include "gpuenv/os/files.hpp"
#include "gpuenv/python/index_page.hpp"

namespace gpuenv::testing {
namespace {

void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

/// Parses a value, and requires that its printed form parses again and then prints the same.
template <class T>
std::optional<T> reread(std::string_view text) {
  auto first = T::parse(text);
  if (!first) return first;
  const auto second = T::parse(first->str());
  require(second && second->str() == first->str(), "the printed form does not read back");
  return first;
}

template <class Version>
bool is_ordered(std::string_view input) {
  std::vector<Version> all;
  for (const std::string& line : split(input, '\n')) {
    if (const auto version = all.size() < 4 ? reread<Version>(line) : std::nullopt) all.push_back(*version);
  }
  for (const Version& a : all) {
    require(*Version::parse(a.str()) == a, "a version differs from its printed form");
    for (const Version& b : all) {
      require((a < b) == (b > a) && (a == b) == (b == a), "the order is not antisymmetric");
      for (const Version& c : all) require(!(a <= b && b <= c) || a <= c, "the order is not transitive");
    }
  }
  return all.size() > 1;
}

bool check_versions(std::string_view input) {
  const bool of_python = is_ordered<python::Version>(input);
  return is_ordered<conda::Version>(input) || of_python;
}

/// The input is a specifier, with a version on a second line.
bool check_specifiers(std::string_view input) {
  const auto [text, candidate] = cut(input, "\n");
  const auto set = reread<python::SpecifierSet>(text);
  if (const auto version = python::Version::parse(candidate); set && version) {
    require(set->contains(*version) == python::SpecifierSet::parse(set->str())->contains(*version),
            "the printed form means something else");
    require(!set->contains(*version) || set->is_satisfiable(), "it holds a version and is not satisfiable");
  }
  require(!set || python::SpecifierSet::repair(text), "what parses cannot be repaired");
  static_cast<void>(python::Range::parse(text));
  const auto spec = reread<conda::VersionSpec>(text);
  if (const auto version = conda::Version::parse(candidate); spec && version) {
    require(spec->matches(*version) == conda::VersionSpec::parse(spec->str())->matches(*version),
            "conda's printed form means something else");
  }
  return conda::MatchSpec::parse(text) || set || spec;
}

bool check_markers(std::string_view input) {
  const python::MarkerEnvironment host{{"python_version", "3.10"}, {"sys_platform", "linux"}, {"extra", "a-b"}};
  const auto marker = reread<python::Marker>(input);
  require(!marker || marker->evaluate(host) == python::Marker::parse(marker->str())->evaluate(host),
          "the printed form means something else");
  return reread<python::Requirement>(input) || marker;
}

bool check_index_pages(std::string_view input) {
  const fetch::Response page{200,
                             fetch::Url("https://index.example.org/simple/a/"),
                             {{"content-type", input.starts_with('{') ? "application/json" : "text/html"}},
                             std::string(input)};
  try {
    const std::vector<python::IndexFile> files = python::parse_index_page(page, "a");
    for (const python::IndexFile& file : files) {
      require(file.parsed.project == "a", "a file is another package's");
      require(os::is_contained_path(file.file) && !contains(file.file, "/"), "a file's name is a path");
      require(file.url().is_http(), "a link leaves the web");
    }
    return !files.empty();
  } catch (const Error& error) {
    require(error.failure() == Failure::download, "a page's fault is not reported as the source's");
    return false;
  }
}

bool check_binaries(std::string_view input) {
  static const int memory = memfd_create("binary", 0);
  require(ftruncate(memory, 0) == 0 && pwrite(memory, input.data(), input.size(), 0) >= 0, "cannot write the input");
  const fs::path path = "/proc/self/fd/" + std::to_string(memory);
  const nvidia::DeviceCode code = nvidia::read_device_code(path);
  require(code.size <= input.size(), "there is more code than file");
  if (const auto section = binary::find_section(os::File::open(path), ".nv_fatbin")) {
    require(section->size == 0 || section->offset + section->size <= input.size(), "a section lies outside the file");
  }
  if (const auto patch = binary::executable_stack_patch(path)) {
    require(patch->offset + patch->bytes.size() <= input.size(), "a patch lies outside the file");
  }
  for (const std::string& name : binary::read_linkage(path).needed) require(contains(input, name), "a name is made up");
  for (const std::string& name : binary::defined_symbol_versions(path)) {
    require(contains(input, name), "a name is made up");
  }
  return !code.empty();
}

/// Compares gpuenv's decoding of the first stream with that of libbz2.
bool check_bzip2(std::string_view input) {
  constexpr unsigned most = 2'000'000;
  std::string ours;
  try {
    const archive::Source content =
        archive::decompress_bzip2({[&](std::uint64_t at, std::span<char> to) {
                                     return at < input.size() ? input.copy(to.data(), to.size(), at) : 0;
                                   },
                                   [&] { return input.size(); }});
    std::string piece(4096, '\0');
    for (std::size_t count = 0; (count = content.read(0, piece)) > 0; ours.append(piece, 0, count)) {
      if (ours.size() > most / 2) return false;
    }
  } catch (const Error& error) {
    require(error.failure() == Failure::download, "damage is not reported as the download's");
    return false;
  }
  std::string theirs(most, '\0');
  unsigned size = most;
  std::string bytes(input);
  bytes.at(3) = '9';  // gpuenv accepts blocks of any allowed size, whichever size the stream has announced.
  const int status = BZ2_bzBuffToBuffDecompress(theirs.data(), &size, bytes.data(), bytes.size(), 0, 0);
  require(status == BZ_OK || ours.empty(), "libbz2 refuses what was decoded");
  require(status != BZ_OK || ours.starts_with(theirs.substr(0, size)), "libbz2 decodes something else");
  return true;
}

std::string bzip2(std::string text) {
  std::string bytes(text.size() + 1000, '\0');
  auto size = static_cast<unsigned>(bytes.size());
  require(BZ2_bzBuffToBuffCompress(bytes.data(), &size, text.data(), text.size(), 1, 0, 0) == BZ_OK, "no example");
  return bytes.substr(0, size);
}

template <class... Fields>
std::string bytes_of(const Fields&... fields) {
  return (std::string(reinterpret_cast<const char*>(&fields), sizeof fields) + ...);
}

/// Makes a library with an executable stack, a needed library, a symbol version, and code for two GPUs.
std::string example_library() {
  using U16 = std::uint16_t;
  using U32 = std::uint32_t;
  using U64 = std::uint64_t;
  const std::string names("\0.nv_fatbin\0libc.so.6\0", 22);
  std::string images;
  for (const U32 architecture : {70U, 80U}) {
    images += bytes_of(U16{2}, U16{1}, U32{48}, U64{0}, U64{0}, U16{2}, U16{7}, architecture, U64{0}, U64{0});
  }
  const std::vector<std::pair<U32, std::string>> sections{
      {SHT_NULL, ""},
      {SHT_STRTAB, names},
      {SHT_PROGBITS, bytes_of(U32{0xBA55ED50}, U16{1}, U16{16}, U64{images.size()}) + images},
      {SHT_DYNAMIC, bytes_of(Elf64_Dyn{DT_NEEDED, {12}}, Elf64_Dyn{DT_RUNPATH, {12}}, Elf64_Dyn{DT_NULL, {0}})},
      {SHT_GNU_verdef, bytes_of(Elf64_Verdef{1, 0, 2, 1, 0, sizeof(Elf64_Verdef), 0}, Elf64_Verdaux{12, 0})}};
  std::string body = bytes_of(Elf64_Phdr{.p_type = PT_GNU_STACK, .p_flags = PF_R | PF_W | PF_X});
  std::string table;
  for (const auto& [type, content] : sections) {
    table += bytes_of(
        Elf64_Shdr{type == SHT_PROGBITS ? 1U : 0U, type, 0, 0, sizeof(Elf64_Ehdr) + body.size(), content.size(), 1, 1});
    body += content;
  }
  const Elf64_Ehdr header{{0x7F, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB, 1},
                          ET_DYN,
                          EM_X86_64,
                          1,
                          0,
                          sizeof header,
                          sizeof header + body.size(),
                          0,
                          sizeof header,
                          sizeof(Elf64_Phdr),
                          1,
                          sizeof(Elf64_Shdr),
                          5,
                          1};
  return bytes_of(header) + body + table;
}

}  // namespace

std::vector<Property> properties() {
  std::string blocks;
  while (blocks.size() < 250'000) blocks += "ab";
  return {
      {"versions",
       {"1!2.5.0rc1.post2.dev3+cu118.4\n2.5\nv2.5.0-1", "1.0.1a\n1.0.1_\n1.0.1post\n1.1dev1+a_2"},
       check_versions},
      {"specifiers",
       {">=1.19,<2,!=1.20.*\n1.21.0", "~=2.5.0.dev\n2.5.1+cu118", "===1.0\n1.0", ">1.0a1,<=1!0.post1\n1.0.post2",
        "(>=1.8,<2)|1.7.*\n1.7.3", "conda-forge/linux-64::numpy=1.8[build=py27*,build_number='>2']"},
       check_specifiers},
      {"markers",
       {"python_version < '3.11' and (sys_platform == \"linux\" or 'a' not in extra)",
        "extra == 'A_b' or os.name != ''", "a.b[x,y] (>=1,<2) ; python_full_version ~= '3.8.1'",
        "a @ https://index.example.org/a.zip ; extra in 'a'"},
       check_markers},
      {"index-pages",
       {R"(<!-- c --><base href="/x/"><meta name="pypi:repository-version" content="1.1"><a data-yanked data-core-metadata="sha256=0"
           href='../a-1.0%2Bcu118-1-cp38-abi3-linux_x86_64.whl#sha256=00' data-requires-python="&gt;=3&#46;8">a</a><a href=a-1.tar.gz>)",
        R"({"meta": {"api-version": "1.1"}, "files": [{"filename": "a-1-py3-none-any.whl", "url": "//index.example.org/a",
           "hashes": {"sha256": "0"}, "size": 1, "yanked": "why", "core-metadata": {"sha256": "0"}, "upload-time": null}]})"},
       check_index_pages},
      {"binaries", {example_library()}, check_binaries},
      {"bzip2",
       {bzip2(""), bzip2("some text") + bzip2(std::string(999, 'x')), bzip2(blocks), bzip2(example_library())},
       check_bzip2}};
}

}  // namespace gpuenv::testing
