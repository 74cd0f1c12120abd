#include "gpuenv/python/code_imports.hpp"

#include "testing.hpp"

namespace gpuenv::python {
namespace {

/// Writes the files, and describes each import as "module(names)", with "?" after one that is optional.
std::string imports_of(const TextMap& files, const Strings& well_known = {}) {
  const os::ScopedDirectory directory = testing::temporary_directory();
  for (const auto& [name, text] : files) os::replace_file(directory.path() / name, text, os::Durability::cache);
  Strings found;
  for (const CodeImport& each : find_code_imports(directory.path(), well_known)) {
    found.push_back(each.module + (each.names.empty() ? "" : "(" + join(each.names, " ") + ")") +
                    (each.optional ? "?" : ""));
  }
  return join(found, " ");
}

std::string imports_in(const std::string& code) {
  return imports_of({{"main.py", code}});
}

TEST_CASE("every form of import statement is read", "[python]") {
  CHECK(imports_in("import a.b as c, d; import e\nfrom f.g import (y as z,  # )\n  x,\n)\nfrom h import *") ==
        "a.b d e f.g(x y) h");
  CHECK(imports_in("import a, \\\r\n  b\r\nfrom c \\\r\n import d") == "a b c(d)");
  CHECK(imports_in("from . import a\nfrom .b import c\nfrom ..d.e import f\nraise X from error").empty());
  CHECK(imports_in("import os, urllib2, tomllib, _thread, xml.dom\nprint 'old'\nimport a") == "a");
}

TEST_CASE("strings and comments hold no imports", "[python]") {
  CHECK(imports_in(
            "'''\nimport a\n\\'''\nimport b'''\n# import c\nx = 'import d; import e'\ny = r\"\\\"\"\nimport f") == "f");
  CHECK(imports_in("x = 'unclosed\ny = (1,\nimport a\nz = f\"{d[\"k\"]}\"\nimport b") == "a b");
}

TEST_CASE("an import that may not run is optional", "[python]") {
  CHECK(imports_in("try:\n\timport a\n# x\n\timport b\nexcept E: import c\nimport d\nclass K:\n  import e\n"
                   "  def f(self,\n):\n    import g\n  import h\nif x: import d") == "a? b? c? d d? e g? h");
  CHECK(imports_of({{"Tests/a.py", "import x"}, {"b_test.py", "import y"}, {"c.py", "import z"}}) == "x? y? z");
}

TEST_CASE("the repository's own modules and its environments are left out", "[python]") {
  const TextMap files{{"main.py", "import lab.x, helper, fast, wandb, torch, data"},
                      {"src/lab/x.py", ""},
                      {"tools/helper.py", ""},
                      {"tools/fast.pyx", ""},
                      {"tools/wandb.py", "import wandb"},
                      {"tools/torch/hub.py", ""},
                      {"data/table.csv", ""},
                      {"env/pyvenv.cfg", ""},
                      {"env/lib/data.py", "import a"},
                      {".hidden/x.py", "import b"}};
  CHECK(imports_of(files) == "data wandb");
  CHECK(imports_of(files, {"torch", "lab"}) == "data torch wandb");
}

TEST_CASE("an import is located where it first appears", "[python]") {
  const os::ScopedDirectory directory = testing::temporary_directory();
  os::replace_file(directory.path() / "a/deep.py", "import x", os::Durability::cache);
  os::replace_file(directory.path() / "top.py", "'''\n'''\nimport x\nimport x", os::Durability::cache);
  const Location where = find_code_imports(directory.path()).at(0).where;
  CHECK(where.str() == "top.py:3");
  CHECK(where.excerpt == "import x");
}

}  // namespace
}  // namespace gpuenv::python
