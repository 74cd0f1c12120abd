#include "gpuenv/logs/blame.hpp"

#include "gpuenv/logs/explain.hpp"
#include "gpuenv/recipe/modules.hpp"
#include "testing.hpp"

using namespace gpuenv;

namespace {

/// Returns a frame in site-packages, or in the program if the file's name is "train.py".
std::string frame(const std::string& file, const std::string& code, const std::string& function = "<module>") {
  const std::string directory = file == "train.py" ? "/home/me/" : "/env/lib/python3.10/site-packages/";
  return "  File \"" + directory + file + "\", line 7, in " + function + "\n    " + code + "\n";
}

std::string raised(const std::string& frames, const std::string& error) {
  return "Traceback (most recent call last):\n" + frames + error + "\n";
}

/// Returns the traceback of a program whose import of `old` fails at a line of that package.
std::string in_old(const std::string& code, const std::string& error) {
  return raised(frame("train.py", "import old") + frame("old/__init__.py", code), error);
}

constexpr const char* caused = "\nThe above exception was the direct cause of the following exception:\n\n";
constexpr const char* handling = "\nDuring handling of the above exception, another exception occurred:\n\n";

/// Writes a blame as "broken: culprit(age bound) ... missing things".
std::string describe(const logs::Blame& blame) {
  Strings parts{blame.broken + ":"};
  for (const logs::Culprit& culprit : blame.culprits) {
    const char* age = culprit.age == logs::Age::too_new ? "(new)" : (culprit.age == logs::Age::too_old ? "(old)" : "");
    parts.push_back(culprit.package + age + culprit.bound);
  }
  if (!blame.missing_module.empty()) parts.push_back("no " + blame.missing_module);
  if (!blame.missing_requirement.empty()) parts.push_back("add " + blame.missing_requirement);
  if (!blame.missing_library.empty()) parts.push_back("no " + blame.missing_library + " from " + blame.library_package);
  return join(parts, " ");
}

std::string blamed(const std::string& text, const logs::Installed& installed = {}, const Strings& used = {}) {
  return describe(logs::blame_traceback(text, installed, used));
}

logs::Installed environment() {
  return {"3.10",
          {{"old-thing", "old-thing", "1.0", {"old"}},
           {"pytorch", "torch", "2.0.1", {"torch", "functorch"}},
           {"tokenizers", "tokenizers", "0.15.0", {"tokenizers"}},
           {"google-auth", "google-auth", "2.0", {"google.auth"}},
           {"httpx", "httpx", "0.28.0", {"httpx"}}}};
}

}  // namespace

TEST_CASE("a message that names a module blames that module's package", "[logs]") {
  CHECK(blamed(in_old("from sklearn.utils import f",
                      "ImportError: cannot import name 'f' from 'sklearn.utils' (/x)")) == "old: scikit-learn");
  CHECK(blamed(in_old("Image.ANTIALIAS", "AttributeError: module 'PIL.Image' has no attribute 'ANTIALIAS'")) ==
        "old: pillow");
  const std::string submodule = in_old("import torch._six", "ModuleNotFoundError: No module named 'torch._six'");
  CHECK(blamed(submodule) == "old: torch");
  CHECK(blamed(submodule, environment()) == "old-thing: pytorch");
  CHECK(blamed(in_old("from torch.nn import f", "ImportError: cannot import name 'f'")) == "old: torch");
  CHECK(blamed("ImportError: cannot import name 'log' from 'torch.distributed'") == ": torch");
}

TEST_CASE("a module that no package has is missing", "[logs]") {
  const auto missing = [](const std::string& code, const std::string& module) {
    return blamed(in_old(code, "ModuleNotFoundError: No module named '" + module + "'"), environment());
  };
  CHECK(missing("import yaml", "yaml") == "old-thing: no yaml add pyyaml");
  CHECK(missing("import unheard_of", "unheard_of") == "old-thing: no unheard_of");
  CHECK(missing("import pkg_resources", "pkg_resources") == "old-thing: no pkg_resources add setuptools<81");
  CHECK(missing("import google.protobuf", "google.protobuf") == "old-thing: no google.protobuf add protobuf");
  CHECK(missing("from google import protobuf", "google") == "old-thing: no google.protobuf add protobuf");
  CHECK(blamed(in_old("import six", "ImportError: No module named six")) == "old: no six add six");
}

TEST_CASE("an exception inside the culprit breaks the package that called it", "[logs]") {
  const std::string outer = frame("train.py", "import old") + frame("old/a_pb2.py", "x = y");
  CHECK(blamed(raised(outer + frame("google/protobuf/descriptor.py", "check()", "__new__"),
                      "TypeError: Descriptors cannot be created directly.")) == "old: protobuf(new)<3.21");
  const std::string in_numpy = outer + frame("numpy/__init__.py", "raise AttributeError(text)", "__getattr__");
  CHECK(blamed(raised(in_numpy, "AttributeError: module 'numpy' has no attribute 'float'.")) == "old: numpy(new)<1.24");
  CHECK(blamed(raised(in_numpy, "AttributeError: module 'numpy' has no attribute 'dtypes'")) == "old: numpy");
  CHECK(blamed(raised(in_numpy, "AttributeError: `np.sctypes` was removed in the NumPy 2.0 release.")) ==
        "old: numpy(new)<2");
  CHECK(blamed(raised(outer + frame("pydantic/main.py", "raise UserError(text)", "build"),
                      "pydantic.errors.UserError: `regex` is removed")) == "old: pydantic");
}

TEST_CASE("a compiled module is broken by what it was compiled against", "[logs]") {
  CHECK(blamed(
            in_old("from . import _c", "ImportError: \nA module that was compiled using NumPy 1.x cannot be run in")) ==
        "old: numpy(new)<2");
  CHECK(blamed(in_old("from . import _c", "ValueError: numpy.ndarray size changed, may indicate")) ==
        "old: numpy(old)");
  CHECK(
      blamed(in_old("import fast", "ImportError: /env/site-packages/fast.so: undefined symbol: _ZN3c104cuda9SetEi")) ==
      "fast: torch");
  CHECK(blamed(in_old("import _c", "ImportError: libGL.so.1: cannot open shared object file")) ==
        "old: no libGL.so.1 from libgl");
  CHECK(blamed(in_old("import _c", "RuntimeError: cannot load MPI library")) == "old: no libmpi.so.12 from mpich");
  CHECK(blamed(in_old("raise", "OSError: PortAudio library not found")) == "old: no libportaudio.so.2 from portaudio");
  CHECK(blamed(in_old("raise", "RuntimeError: ffmpeg or ffprobe could not be found!")) == "old: no ffmpeg from ffmpeg");
  CHECK(blamed(in_old("import _c", "ImportError: libstdc++.so.6: version `GLIBCXX_3.4.29' not found")) == "old:");
}

TEST_CASE("a call with the wrong arguments blames the package that it calls", "[logs]") {
  const std::string error = "TypeError: Client.__init__() got an unexpected keyword argument 'proxies'";
  CHECK(blamed(in_old("httpx.Client(proxies=None)", error)) == "old: httpx");
  CHECK(blamed(in_old("Client(proxies=None)", error), environment(), {"httpx._client"}) == "old-thing: httpx");
  CHECK(blamed(in_old("Client(proxies=None)", error)) == "old:");
  CHECK(blamed(raised(frame("old/a.py", "get(token=1)") + frame("hub/b.py", "return fn(*args, **kwargs)", "inner"),
                      "TypeError: get() got an unexpected keyword argument 'token'")) == "old: hub");
}

TEST_CASE("a message that states a requirement gives the bound", "[logs]") {
  const std::string range = "ImportError: tokenizers>=0.11.1,<0.14 is required, but found tokenizers==0.15.0.";
  CHECK(blamed(in_old("check()", range)) == "old: tokenizers(new)>=0.11.1,<0.14");
  CHECK(blamed(in_old("check()", "ImportError: Old requires PyTorch >= 2.1."), environment()) ==
        "old-thing: pytorch(old)>=2.1");
  CHECK(blamed(in_old("check()", "ImportError: Keras requires TensorFlow 2.2 or higher.")) ==
        "old: tensorflow(old)>=2.2");
  CHECK(blamed(in_old("check()", "ImportError: this requires `accelerate>=0.26.0`"), environment()) ==
        "old-thing: add accelerate>=0.26.0");
  CHECK(blamed(in_old("check()", "ValueError: this requires batch>=2")) == "old:");
}

TEST_CASE("Python is the culprit when it is too new, and a dependency when that is", "[logs]") {
  CHECK(blamed(in_old("collections.Mapping", "AttributeError: module 'collections' has no attribute 'Mapping'")) ==
        "old: python(new)<3.10");
  CHECK(blamed(in_old("import imp", "ModuleNotFoundError: No module named 'imp'")) == "old: python(new)<3.12");
  CHECK(blamed(in_old("import cgi", "ModuleNotFoundError: No module named 'cgi'")) == "old: python(new)<3.13");
  CHECK(blamed(in_old("x.cuda(async=True)", "SyntaxError: invalid syntax")) == "old: python(new)<3.7");
  const std::string outer = frame("old/__init__.py", "import recent");
  CHECK(blamed(raised(outer + frame("recent/a.py", "x: list[int]"), "TypeError: 'type' object is not subscriptable")) ==
        "old: recent(new) python(old)");
  CHECK(blamed(raised(outer + "  File \"/env/site-packages/recent.py\", line 2\n    if (a := 1):\n          ^\n",
                      "SyntaxError: invalid syntax")) == "old: recent(new) python(old)");
}

TEST_CASE("in a chain, a wrapper yields to its cause and a fallback does not", "[logs]") {
  const std::string cause = raised(frame("transformers/trainer.py", "from peft import X") + frame("peft/a.py", "x = y"),
                                   "ImportError: cannot import name 'f' from 'accelerate.utils' (/x)");
  const std::string wrapper =
      raised(frame("train.py", "from transformers import Trainer") + frame("transformers/lazy.py", "raise E", "load"),
             "RuntimeError: Failed to import transformers.trainer because of the following error:\n"
             "cannot import name 'f' from 'accelerate.utils' (/x)");
  CHECK(blamed(cause + caused + wrapper) == "peft: accelerate");
  CHECK(blamed(wrapper) == "transformers: accelerate");

  const std::string first = in_old("import ujson", "ModuleNotFoundError: No module named 'ujson'");
  CHECK(blamed(first + handling + in_old("import six", "ModuleNotFoundError: No module named 'six'")) ==
        "old: no six add six");
  CHECK(blamed(first + handling + in_old("raise E", "RuntimeError: the installation is broken")) ==
        "old: no ujson add ujson");
}

TEST_CASE("a traceback is read through a launcher's prefixes, and from Windows", "[logs]") {
  const std::string plain =
      in_old("from timm.models import f", "ImportError: cannot import name 'f' from 'timm.models'");
  CHECK(blamed("[rank0]: " + replace_all(plain, "\n", "\n[rank0]: ")) == "old: timm");
  CHECK(blamed(replace_all(plain, "/", "\\")) == "old: timm");
  CHECK(blamed(replace_all(replace_all(plain, "\n    ", "\n"), "\n  ", "\n")) == "old: timm");
}

TEST_CASE("what an import prints can show that it does not work", "[logs]") {
  const std::string printed = "Disabling PyTorch because PyTorch >= 2.6 is required but found 2.0.1\n";
  CHECK(describe(logs::blame_output(printed, "old-thing", environment())) == "old-thing: pytorch(old)>=2.6");
  CHECK_FALSE(
      logs::blame_output("No module named 'apex', so it is not used\n", "old-thing", environment()).has_remedy());
}

TEST_CASE("explain names the packages, and leaves a program's own errors alone", "[logs]") {
  const recipe::RecipeIndex recipes = recipe::RecipeIndex::built_in();
  const auto findings = logs::explain(
      "Epoch 1\n" + in_old("from timm import f", "ImportError: cannot import name 'f' from 'timm'"), recipes);
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].cause == "python-package-conflict");
  CHECK(findings[0].line_number == 7);
  CHECK(findings[0].meaning == "old does not work with the installed timm.");
  CHECK(findings[0].fix == "Install the timm of the time when old was released, or take another release of old.");

  const std::string calls = frame("train.py", "model(x)") + frame("timm/vit.py", "self.fc(x)", "forward") +
                            frame("torch/nn/linear.py", "F.linear(x)", "forward");
  CHECK(logs::explain(raised(calls, "RuntimeError: mat1 and mat2 shapes cannot be multiplied"), recipes).empty());
  CHECK(logs::explain(raised(frame("train.py", "util.f()"), "AttributeError: module 'util' has no attribute 'f'"),
                      recipes)
            .empty());
  CHECK(logs::explain(raised(frame("train.py", "x = = 1"), "SyntaxError: invalid syntax"), recipes).empty());
}

TEST_CASE("only a module in the table has a package", "[logs]") {
  CHECK(recipe::package_of_module("PIL.Image") == "pillow");
  CHECK(recipe::package_of_module("google.protobuf.text_format") == "protobuf");
  CHECK(recipe::package_of_module("tensorboardX") == "tensorboardx");
  CHECK(recipe::package_of_module("google").empty());
  CHECK(recipe::package_of_module("utils").empty());
}
