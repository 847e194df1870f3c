#include "training/semantic/embedder/dinov2.hpp"

// This goes before the other headers of libtorch.
#include "training/smoke/trainer/parts.hpp"
// The rest.
#include <ATen/Parallel.h>
#include <c10/core/InferenceMode.h>
#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <fstream>
#include <future>
#include <map>
#include <mutex>

// DINOv2, with the names that transformers gives its weights. Like the trainer, it uses neither fmt nor util/.
namespace datavet::semantic {
namespace {

/// The serial build of OpenBLAS shares its buffers without a lock, and gives wrong products to two threads that call it
/// at once. With that build the threads take turns, and with any other BLAS this locks nothing.
std::unique_lock<std::mutex> turn_at_blas() {
  static const auto kind_of_threads = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "openblas_get_parallel"));
  static std::mutex mutex;
  const bool is_serial = kind_of_threads != nullptr && kind_of_threads() == 0;
  return is_serial ? std::unique_lock(mutex) : std::unique_lock<std::mutex>();
}

at::Tensor product(const at::Tensor& left, const at::Tensor& right) {
  const auto turn = turn_at_blas();
  return at::matmul(left, right);
}

class Weights {
 public:
  explicit Weights(const Setup& setup) : file_(setup.file, std::ios::binary) {
    for (const Weight& weight : setup.weights) by_name_[weight.name] = &weight;
  }

  [[nodiscard]] bool has(const std::string& name) const { return by_name_.contains(name); }

  at::Tensor operator[](const std::string& name) {
    TORCH_CHECK(has(name), "the model has no weight ", name);
    const Weight& weight = *by_name_.at(name);
    const at::ScalarType half = weight.type == "F16" ? at::kHalf : at::kBFloat16;
    const at::Tensor tensor = at::empty(weight.shape, weight.type == "F32" ? at::kFloat : half);
    file_.seekg(static_cast<std::streamoff>(weight.offset));
    file_.read(static_cast<char*>(tensor.data_ptr()), static_cast<std::streamsize>(tensor.nbytes()));
    TORCH_CHECK(file_.good(), "the weight ", name, " cannot be read");
    return tensor.to(at::kFloat);
  }

 private:
  std::ifstream file_;
  std::map<std::string, const Weight*> by_name_;
};

/// The weight and the bias of a linear layer or of a normalisation.
struct Affine {
  at::Tensor weight;
  at::Tensor bias;
};

struct Block {
  Affine first_norm;
  Affine attention_input;  ///< The queries, the keys and the values together.
  Affine attention_output;
  Affine second_norm;
  Affine expansion;
  Affine contraction;
  bool is_gated = false;  ///< As in the giant model.
};

class Dinov2 {
 public:
  Dinov2(const Setup& setup, at::Device device)
      : device_(device),
        type_(device.is_cuda() ? at::kHalf : at::kFloat),
        // Debian's libtorch may have only the reference BLAS, which is thirty times as slow as oneDNN.
        uses_onednn_(device.is_cpu() && at::hasMKLDNN()),
        side_(setup.side),
        heads_(setup.heads),
        epsilon_(setup.epsilon) {
    Weights weights(setup);
    load_embeddings(weights);
    const auto name_of = [](std::size_t number) { return "encoder.layer." + std::to_string(number) + "."; };
    while (weights.has(name_of(blocks_.size()) + "norm1.weight"))
      blocks_.push_back(load_block(weights, name_of(blocks_.size())));
    last_norm_ = norm(read(weights, "layernorm"));
  }

  /// Takes bytes as images, rows, columns and RGB. Returns a row of floats for each image.
  [[nodiscard]] at::Tensor embed(const at::Tensor& pixels) const {
    const c10::InferenceMode no_gradients;
    const std::int64_t count = pixels.size(0);
    const std::int64_t across = side_ / patch_;
    const at::Tensor levels = (pixels.to(device_).to(at::kFloat) / 255 - mean_) / deviation_;
    const at::Tensor patches = levels.view({count, across, patch_, across, patch_, 3}).permute({0, 1, 3, 5, 2, 4});
    // The sum of the layers stays in fp32, because a few of its values are too large for half precision.
    at::Tensor tokens = apply(projection_, patches.reshape({count, across * across, -1})).to(at::kFloat);
    tokens = at::cat({class_token_.expand({count, -1, -1}), tokens}, 1).add_(positions_);
    for (const Block& block : blocks_) {
      // Only the class token of the last block is used.
      const std::int64_t wanted = &block == &blocks_.back() ? 1 : tokens.size(1);
      tokens = tokens.narrow(1, 0, wanted) + attend(block, normalised(block.first_norm, tokens), wanted);
      tokens.add_(feed_forward(block, normalised(block.second_norm, tokens)));
    }
    return normalised(last_norm_, tokens.select(1, 0)).cpu().contiguous();
  }

 private:
  static Affine read(Weights& weights, const std::string& name) {
    return {weights[name + ".weight"], weights[name + ".bias"]};
  }

  [[nodiscard]] Affine norm(const Affine& loaded) const { return {loaded.weight.to(device_), loaded.bias.to(device_)}; }

  [[nodiscard]] Affine linear(const Affine& loaded) const {
    if (uses_onednn_) return {loaded.weight.contiguous().to_mkldnn(), loaded.bias.to_mkldnn()};
    return {loaded.weight.to(device_, type_), loaded.bias.to(device_, type_)};
  }

  /// A factor for each output can be made part of the layer.
  static Affine scaled(const Affine& layer, const at::Tensor& factors) {
    return {layer.weight * factors.unsqueeze(1), layer.bias * factors};
  }

  /// One layer that gives the outputs of all, one after the other.
  static Affine stacked(const std::vector<Affine>& layers) {
    std::vector<at::Tensor> weights;
    std::vector<at::Tensor> biases;
    for (const Affine& layer : layers) {
      weights.push_back(layer.weight);
      biases.push_back(layer.bias);
    }
    return {at::cat(weights), at::cat(biases)};
  }

  void load_embeddings(Weights& weights) {
    const Affine patches = read(weights, "embeddings.patch_embeddings.projection");
    patch_ = patches.weight.size(3);
    TORCH_CHECK(patch_ > 0 && side_ % patch_ == 0, "the side of its patches does not divide ", side_);
    projection_ = linear({patches.weight.flatten(1), patches.bias});
    class_token_ = weights["embeddings.cls_token"].to(device_);

    const at::Tensor trained = weights["embeddings.position_embeddings"];
    const std::int64_t width = trained.size(2);
    const std::int64_t trained_across = std::llround(std::sqrt(trained.size(1) - 1));
    const at::Tensor grid =
        trained.slice(1, 1).reshape({1, trained_across, trained_across, width}).permute({0, 3, 1, 2});
    const at::Tensor resized = at::upsample_bicubic2d(grid.contiguous(), {side_ / patch_, side_ / patch_}, false);
    positions_ = at::cat({trained.narrow(1, 0, 1), resized.flatten(2).transpose(1, 2)}, 1).to(device_);
    mean_ = at::tensor({0.485F, 0.456F, 0.406F}).to(device_);
    deviation_ = at::tensor({0.229F, 0.224F, 0.225F}).to(device_);
  }

  Block load_block(Weights& weights, const std::string& name) const {
    // transformers 5 has other names, which it saves only on request.
    const bool has_new_names = weights.has(name + "attention.q_proj.weight");
    const auto attention = [&](const char* usual, const char* newer) {
      return read(weights, name + "attention." + (has_new_names ? newer : usual));
    };
    Affine query = attention("attention.query", "q_proj");
    query = scaled(query, at::full_like(query.bias, std::sqrt(static_cast<double>(heads_) /
                                                              static_cast<double>(query.bias.size(0)))));
    const Affine key = attention("attention.key", "k_proj");
    const Affine value = attention("attention.value", "v_proj");
    const bool has_two_halves = weights.has(name + "mlp.gate_proj.weight");
    const bool is_gated = has_two_halves || weights.has(name + "mlp.weights_in.weight");
    const auto mlp = [&](const char* plain, const char* gated) {
      return read(weights, name + "mlp." + (is_gated ? gated : plain));
    };
    const Affine expansion = has_two_halves
                                 ? stacked({read(weights, name + "mlp.gate_proj"), read(weights, name + "mlp.up_proj")})
                                 : mlp("fc1", "weights_in");
    const Affine contraction = mlp("fc2", has_two_halves ? "down_proj" : "weights_out");
    return {norm(read(weights, name + "norm1")),
            linear(stacked({query, key, value})),
            linear(scaled(attention("output.dense", "o_proj"), weights[name + "layer_scale1.lambda1"])),
            norm(read(weights, name + "norm2")),
            linear(expansion),
            linear(scaled(contraction, weights[name + "layer_scale2.lambda1"])),
            is_gated};
  }

  [[nodiscard]] at::Tensor apply(const Affine& layer, const at::Tensor& input) const {
    if (uses_onednn_) return at::mkldnn_linear(input.contiguous().to_mkldnn(), layer.weight, layer.bias).to_dense();
    const auto turn = turn_at_blas();
    return at::linear(input.to(type_), layer.weight, layer.bias);
  }

  [[nodiscard]] at::Tensor normalised(const Affine& layer, const at::Tensor& input) const {
    return at::layer_norm(input, {input.size(-1)}, layer.weight, layer.bias, epsilon_);
  }

  /// What attention adds to the first `wanted` tokens.
  [[nodiscard]] at::Tensor attend(const Block& block, const at::Tensor& tokens, std::int64_t wanted) const {
    const at::Tensor all = apply(block.attention_input, tokens)
                               .view({tokens.size(0), tokens.size(1), 3, heads_, -1})
                               .permute({2, 0, 3, 1, 4});
    const at::Tensor shares = product(all[0].narrow(2, 0, wanted), all[1].transpose(2, 3)).softmax(-1);
    return apply(block.attention_output, product(shares, all[2]).transpose(1, 2).flatten(2));
  }

  [[nodiscard]] at::Tensor feed_forward(const Block& block, const at::Tensor& tokens) const {
    const at::Tensor wide = apply(block.expansion, tokens);
    if (!block.is_gated) return apply(block.contraction, at::gelu(wide));
    const std::vector<at::Tensor> halves = wide.chunk(2, -1);
    return apply(block.contraction, at::silu(halves[0]) * halves[1]);
  }

  at::Device device_;
  at::ScalarType type_;
  bool uses_onednn_;
  std::int64_t side_;
  std::int64_t heads_;
  double epsilon_;
  std::int64_t patch_ = 0;
  at::Tensor mean_;
  at::Tensor deviation_;
  Affine projection_;
  at::Tensor class_token_;
  at::Tensor positions_;
  std::vector<Block> blocks_;
  Affine last_norm_;
};

/// Each thread takes batches of one fixed size and works on them alone. That is faster than sharing each operation,
/// and an embedding does not depend on the number of threads or on the other images.
at::Tensor embed_on_cpu(const Dinov2& model, const at::Tensor& pixels, std::uint32_t threads) {
  const std::vector<at::Tensor> batches = pixels.split(images_at_once);
  std::vector<at::Tensor> results(batches.size());
  std::atomic<std::size_t> started = 0;
  const auto work = [&] {
    at::init_num_threads();
    for (std::size_t at = started++; at < batches.size(); at = started++) {
      const std::int64_t count = batches[at].size(0);
      const at::Tensor full =
          at::constant_pad_nd(batches[at], {0, 0, 0, 0, 0, 0, 0, static_cast<std::int64_t>(images_at_once) - count});
      results[at] = model.embed(full).narrow(0, 0, count);
    }
  };
  std::vector<std::future<void>> running;
  while (running.size() < std::min<std::size_t>(threads, batches.size()))
    running.push_back(std::async(std::launch::async, work));
  for (std::future<void>& thread : running) thread.get();
  return at::cat(results);
}

/// Halves the batch until it fits beside what else is on the card.
at::Tensor embed_on_card(const Dinov2& model, const at::Tensor& pixels) {
  try {
    return model.embed(pixels);
  } catch (const c10::OutOfMemoryError&) {
    if (pixels.size(0) == 1) throw;
  }
  const std::vector<at::Tensor> halves = pixels.chunk(2);
  return at::cat({embed_on_card(model, halves[0]), embed_on_card(model, halves[1])});
}

std::string first_line_of(const c10::Error& error) { return error.msg().substr(0, error.msg().find('\n')); }

}  // namespace

Network load_network(const Setup& setup, Ready& ready) {
  try {
    at::set_num_threads(1);
    smoke::Ready choice;
    const at::Device device = smoke::choose_device({.device = setup.device}, choice);
    ready = {.device = device.str(), .why_not_cuda = choice.why_not_cuda};
    const auto model = std::make_shared<const Dinov2>(setup, device);
    return [model, device, side = std::int64_t{setup.side}, threads = setup.threads](std::string_view bytes) {
      try {
        const at::Tensor pixels = at::from_blob(const_cast<char*>(bytes.data()),
                                                {std::ssize(bytes) / (side * side * 3), side, side, 3}, at::kByte);
        const at::Tensor rows = device.is_cpu() ? embed_on_cpu(*model, pixels, threads) : embed_on_card(*model, pixels);
        return Reply{.embeddings = {rows.data_ptr<float>(), rows.data_ptr<float>() + rows.numel()}};
      } catch (const c10::Error& error) {
        return Reply{.error = first_line_of(error)};
      }
    };
  } catch (const c10::Error& error) {
    ready.error = first_line_of(error);
    return {};
  }
}

}  // namespace datavet::semantic
