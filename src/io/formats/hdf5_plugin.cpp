#include <hdf5.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>

#include "core/plugin.hpp"
#include "core/refuse.hpp"
#include "core/vectors.hpp"
#include "io/formats/omx_file.hpp"

namespace cityties::io {
namespace {

/// Owns an identifier of any kind.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { H5Idec_ref(id_); }

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

class Hdf5File final : public OmxFile {
 public:
  Hdf5File(const Input& file, std::mutex& turn)
      : turn_(turn), name_(file.string()), file_(open_quietly(name_)) {
    require(file_ >= 0);
  }

  [[nodiscard]] std::vector<std::string> names(const std::string& group) const override {
    std::vector<std::string> found;
    // Links that are not hard may lead into other files.
    const auto add = [](hid_t, const char* name, const H5L_info_t* link, void* list) {
      if (link->type == H5L_TYPE_HARD) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(name);
      }
      return 0;
    };
    H5Literate_by_name(file_, group.c_str(), H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &found,
                       H5P_DEFAULT);
    return found;
  }

  [[nodiscard]] std::vector<std::string> lookup(const std::string& name) const override {
    const Handle data(H5Dopen2(file_, ("lookup/" + name).c_str(), H5P_DEFAULT));
    const Handle type(H5Dget_type(data));
    const hssize_t count = H5Sget_simple_extent_npoints(Handle(H5Dget_space(data)));
    require(count >= 0 && 1.0 * count * H5Tget_size(type) < 1e9);
    const auto read = [&]<class T>(hid_t as, std::vector<T> values) {
      require(H5Dread(data, as, H5S_ALL, H5S_ALL, H5P_DEFAULT, static_cast<void*>(values.data())) >=
              0);
      return values;
    };
    if (H5Tget_class(type) == H5T_INTEGER) {
      return collect<std::string>(read(H5T_NATIVE_INT64, std::vector<std::int64_t>(count)),
                                  [](std::int64_t id) { return fmt::to_string(id); });
    }
    if (H5Tget_class(type) != H5T_STRING) {
      return collect<std::string>(read(H5T_NATIVE_DOUBLE, std::vector<double>(count)),
                                  [](double id) { return fmt::to_string(id); });
    }
    if (H5Tis_variable_str(type) > 0) {
      return collect<std::string>(read(type, std::vector<char*>(count)), [](char* text) {
        const std::unique_ptr<char, herr_t (*)(void*)> owner(text, H5free_memory);
        return std::string(text != nullptr ? text : "");
      });
    }
    const std::size_t width = H5Tget_size(type);
    const std::vector<char> bytes = read(type, std::vector<char>(count * width));
    return collect<std::string>(indices_below(count), [&](std::size_t i) {
      return std::string(&bytes[i * width], strnlen(&bytes[i * width], width));
    });
  }

  [[nodiscard]] Matrix describe(const std::string& name) const override {
    const Handle data(H5Dopen2(file_, ("data/" + name).c_str(), H5P_DEFAULT));
    const Handle space(H5Dget_space(data));
    const Handle type(H5Dget_type(data));
    require(H5Sget_simple_extent_ndims(space) == 2);
    std::array<hsize_t, 2> shape{};
    std::array<hsize_t, 2> chunk{1, 1};
    H5Sget_simple_extent_dims(space, shape.data(), nullptr);
    H5Pget_chunk(Handle(H5Dget_create_plist(data)), 2, chunk.data());
    Matrix matrix{shape[0], shape[1], chunk[0],
                  H5Tget_class(type) == H5T_FLOAT && H5Tget_size(type) == 4};
    if (H5Aexists(data, "NA") > 0) {
      const Handle marker(H5Aopen(data, "NA", H5P_DEFAULT));
      require(H5Sget_simple_extent_npoints(Handle(H5Aget_space(marker))) == 1 &&
              H5Aread(marker, H5T_NATIVE_DOUBLE, &matrix.no_way.emplace()) >= 0);
    }
    return matrix;
  }

  void read_rows(const std::string& name, std::size_t first,
                 std::span<double> values) const override {
    const Handle data(H5Dopen2(file_, ("data/" + name).c_str(), H5P_DEFAULT));
    const Handle part(H5Dget_space(data));
    const hsize_t columns = describe(name).columns;
    const std::array<hsize_t, 2> start{first, 0};
    const std::array<hsize_t, 2> shape{values.size() / columns, columns};
    require(H5Sselect_hyperslab(part, H5S_SELECT_SET, start.data(), nullptr, shape.data(),
                                nullptr) >= 0 &&
            H5Dread(data, H5T_NATIVE_DOUBLE, Handle(H5Screate_simple(2, shape.data(), nullptr)),
                    part, H5P_DEFAULT, values.data()) >= 0);
  }

 private:
  static hid_t open_quietly(const std::string& name) {
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    return H5Fopen(name.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
  }

  void require(bool succeeded) const {
    if (!succeeded) {
      refuse(
          "{} is damaged, is open in another program, or is not an OMX file of numbers compressed "
          "by zlib. "
          "Export it again.",
          name_);
    }
  }

  std::scoped_lock<std::mutex> turn_;
  std::string name_;
  Handle file_;
};

class Hdf5Opener final : public OmxOpener {
 public:
  [[nodiscard]] std::unique_ptr<OmxFile> open(const Input& file) override {
    return std::make_unique<Hdf5File>(file, turn_);
  }

 private:
  std::mutex turn_;
};

}  // namespace
}  // namespace cityties::io

CITYTIES_PLUGIN(cityties::io::OmxOpener, cityties::io::Hdf5Opener)
