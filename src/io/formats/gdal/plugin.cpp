#include "core/plugin.hpp"

#include <cpl_vsi_virtual.h>
#include <dlfcn.h>

#include "io/formats/gdal/gdal.hpp"

namespace cityties::io::gdal {
namespace {

class MemberReader final : public ByteReader {
 public:
  explicit MemberReader(const Source& source) : file_(source.input) {
    const Session session(file_);
    VSIStatBufL status;
    session.require(VSIStatL(path_of(source).c_str(), &status) == 0);
    size_ = status.st_size;
    stream_.reset(VSIFOpenL(path_of(source).c_str(), "rb"));
    session.require(stream_ != nullptr);
  }

  std::size_t read(char* bytes, std::size_t size) override {
    const Session session(file_);
    const std::size_t count = VSIFReadL(bytes, 1, size, stream_.get());
    read_ += count;
    session.require(count == size || read_ == size_);
    return count;
  }

  [[nodiscard]] double share_read() const override { return 1.0 * read_ / size_; }

 private:
  Input file_;
  VSIVirtualHandleUniquePtr stream_;
  std::size_t size_ = 0;
  std::size_t read_ = 0;
};

/// Does some work on a file, and then hears what GDAL had to say about it.
template <class Work>
auto in_session(const Context& context, const Input& file, const Work& work) {
  const Session session(file);
  auto result = work(session);
  session.finish(context);
  return result;
}

class GdalGis final : public Gis {
 public:
  GdalGis() {
    GDALAllRegister();
    // PROJ would fetch grids of datum shifts, which move a place by a few metres at most.
    OSRSetPROJEnableNetwork(0);
    // A wheel carries PROJ's database beside this plug-in.
    Dl_info self{};
    dladdr(reinterpret_cast<void*>(&path_of), &self);
    const std::filesystem::path carried =
        std::filesystem::path(self.dli_fname).replace_filename("proj");
    if (std::filesystem::exists(carried / "proj.db")) {
      OSRSetPROJSearchPaths(std::array<const char*, 2>{carried.c_str(), nullptr}.data());
    }
  }

  [[nodiscard]] std::vector<std::string> list_members(const Source& source) const override {
    const Session session(source.input);
    const CPLStringList members(VSIReadDirRecursive(path_of(source).c_str()));
    session.require(!members.empty());
    return {members.begin(), members.end()};
  }

  [[nodiscard]] std::unique_ptr<ByteReader> open_member(const Source& source) const override {
    return std::make_unique<MemberReader>(source);
  }

  void read_layer(const Context& context, const Source& source, bool with_feature_numbers,
                  const std::function<void(ArrowArrayStream&)>& take) const override {
    const Session session(source.input);
    gdal::read_layer(session, source, with_feature_numbers, take);
    session.finish(context);
  }

  [[nodiscard]] Shapes measure_shapes(const Context& context, const Input& file,
                                      std::span<const std::string> geometries,
                                      const std::string& system,
                                      bool keep_projection) const override {
    return in_session(context, file, [&](const Session& session) {
      return gdal::measure_shapes(session, geometries, system, keep_projection);
    });
  }

  [[nodiscard]] RasterZones read_raster(const Context& context, const Source& source,
                                        std::size_t coarsen, bool keep_projection) const override {
    return in_session(context, source.input, [&](const Session& session) {
      return gdal::read_raster(session, source, coarsen, keep_projection);
    });
  }

  [[nodiscard]] std::vector<SheetRow> read_sheet(const Context& context,
                                                 const Source& source) const override {
    return in_session(context, source.input,
                      [&](const Session& session) { return gdal::read_sheet(session, source); });
  }

  [[nodiscard]] std::string geopackage(const Zones& zones, std::span<const std::uint32_t> zone_of,
                                       std::span<const LayerColumn> columns) const override {
    return write_geopackage(Session(zones.file), zones, zone_of, columns);
  }
};

}  // namespace
}  // namespace cityties::io::gdal

CITYTIES_PLUGIN(cityties::io::Gis, cityties::io::gdal::GdalGis)
