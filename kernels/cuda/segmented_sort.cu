#include "cuda/segmented_sort.cuh"

#include <cub/device/device_segmented_radix_sort.cuh>

namespace cityties::cuda {

template <class Key>
Segments<Key> SegmentedSort<Key>::prepare(std::size_t items, std::size_t segments) {
  for (std::size_t half = 0; half < 2; ++half) {
    keys_[half].reserve(items);
    values_[half].reserve(items);
  }
  begins_.reserve(segments);
  ends_.reserve(segments);
  items_ = static_cast<int>(items);
  segments_ = static_cast<int>(segments);
  return {keys_[0].data(), values_[0].data(), begins_.data(), ends_.data()};
}

template <class Key>
Segments<Key> SegmentedSort<Key>::sort(int key_bits, const Stream& stream) {
  cub::DoubleBuffer<Key> keys(keys_[0].data(), keys_[1].data());
  cub::DoubleBuffer<std::uint32_t> values(values_[0].data(), values_[1].data());
  std::size_t bytes = 0;
  const auto sort_pairs = [&](void* storage) {
    check(cub::DeviceSegmentedRadixSort::SortPairs(storage, bytes, keys, values, items_, segments_,
                                                   begins_.data(), ends_.data(), 0, key_bits,
                                                   stream.get()));
  };
  sort_pairs(nullptr);  // asks for the size of the storage
  storage_.reserve(bytes + 1);
  sort_pairs(storage_.data());
  return {keys.Current(), values.Current(), begins_.data(), ends_.data()};
}

template class SegmentedSort<std::uint32_t>;
template class SegmentedSort<std::uint64_t>;

}  // namespace cityties::cuda
