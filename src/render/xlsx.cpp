#include "render/xlsx.hpp"

#include <dlfcn.h>
#include <fcntl.h>

#include <filesystem>
#include <memory>

#include "base/diagnostics.hpp"
#include "text/unicode.hpp"

namespace gputco {
namespace {

using WriteXlsx = void (*)(const Workbook&, XlsxFile&);

/// The module lies beside the program in a build folder, and among the libraries once that is installed. A
/// program that links the library finds it through its run path.
WriteXlsx load_xlsx_module() {
  std::error_code ignored;
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
  for (const std::filesystem::path& place : {folder, folder / GPUTCO_MODULE_DIR, std::filesystem::path()}) {
    void* module = ::dlopen((place / "gputco-xlsx.so").c_str(), RTLD_NOW);
    if (module != nullptr) return reinterpret_cast<WriteXlsx>(::dlsym(module, "gputco_write_xlsx"));
  }
  throw RunError(
      "cannot write a workbook: that needs gputco-xlsx.so and libxlsxwriter, which the single-file program "
      "lacks. "
      "Install gputco from its .deb, or build it where libxlsxwriter is installed");
}

/// libxlsxwriter builds each sheet in a temporary file, and does not notice when a full disk cuts one short.
/// So the room for them is tried first.
void require_temporary_room(const Workbook& workbook) {
  constexpr std::size_t markup_of_a_cell = 100;
  constexpr std::size_t other_parts = 100'000;
  std::size_t bytes = other_parts;
  for (const Worksheet& sheet : workbook.sheets) {
    for (const Worksheet::Cell& cell : sheet.cells) {
      const auto* text = std::get_if<std::string>(&cell.value);
      bytes += markup_of_a_cell + (2 * (cell.formula.size() + (text != nullptr ? text->size() : 0)));
    }
  }
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::tmpfile(), std::fclose);
  if (!file || ::posix_fallocate(fileno(file.get()), 0, static_cast<off_t>(bytes)) != 0)
    throw RunError("cannot write the workbook: there is no room for its temporary files");
}

}  // namespace

std::string render_xlsx(Workbook workbook) {
  workbook.title = printable(workbook.title);
  for (Worksheet& sheet : workbook.sheets) {
    for (Worksheet::Cell& cell : sheet.cells) {
      if (auto* text = std::get_if<std::string>(&cell.value)) *text = printable(*text);
    }
  }
  const WriteXlsx write = load_xlsx_module();
  require_temporary_room(workbook);
  XlsxFile file;
  write(workbook, file);

  if (!file.fault.empty()) throw RunError("cannot write the workbook: " + file.fault);
  return std::move(file.bytes);
}

}  // namespace gputco
