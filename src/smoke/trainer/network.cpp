#include <torch/csrc/jit/python/update_graph_executor_opt.h>
#include <torch/csrc/jit/serialization/import.h>

#include <cmath>

#include "smoke/trainer/parts.hpp"

namespace datavet::smoke {
namespace {

constexpr std::int64_t features = 32;

struct Convolution {
  at::Tensor weight;
  at::Tensor bias;
  std::int64_t stride = 1;

  at::Tensor operator()(const at::Tensor& input) const {
    return at::conv2d(input, weight, bias, stride, stride == 1 ? weight.size(2) / 2 : 0);
  }
};

Convolution add_convolution(Network& network, const Placement& placement, std::int64_t inputs, std::int64_t outputs,
                            std::int64_t side, std::int64_t stride = 1) {
  const auto parameter = [&](const at::Tensor& values) {
    return network.parameters.emplace_back(placement.cast(values).requires_grad_());
  };
  return {parameter(at::randn({outputs, inputs, side, side}) / std::sqrt(inputs * side * side)),
          parameter(at::zeros({outputs})), stride};
}

at::Tensor first_tensor(const c10::IValue& value) {
  if (value.isTuple()) return first_tensor(value.toTupleRef().elements().at(0));
  if (value.isList()) return first_tensor(value.toList().get(0));
  if (value.isGenericDict() && !value.toGenericDict().empty())
    return first_tensor(value.toGenericDict().begin()->value());
  TORCH_CHECK(value.isTensor(), "the model returns no tensor");
  return value.toTensor();
}

std::function<at::Tensor(const at::Tensor&)> load_model(Network& network, const std::string& file,
                                                        const Placement& placement) {
  // Operations that are fused lose their names, which anomaly detection needs.
  torch::jit::setGraphExecutorOptimize(false);
  torch::jit::Module model = torch::jit::load(file, placement.device);
  // Batch normalisation and dropout would let a sample fail or pass by its neighbours, or by chance.
  model.eval();
  for (const at::Tensor& parameter : model.parameters()) {
    if (!parameter.is_floating_point()) continue;
    parameter.set_data(placement.cast(parameter.detach()));
    network.parameters.push_back(parameter.requires_grad_());
  }
  for (const at::Tensor& buffer : model.buffers()) {
    if (buffer.is_floating_point()) buffer.set_data(placement.cast(buffer));
  }
  return [model](const at::Tensor& pictures) mutable { return first_tensor(model.forward({pictures})); };
}

/// Brings whatever a model returns to the shape of the built-in network's map.
at::Tensor as_map(const at::Tensor& output, std::int64_t side) {
  const at::Tensor pooled = at::adaptive_avg_pool1d(output.reshape({output.size(0), 1, -1}).to(at::kFloat), features);
  return pooled.to(output.scalar_type()).view({-1, features, 1, 1}).expand({-1, -1, side, side});
}

at::Tensor as_output(const at::Tensor& output, Loss loss, std::int64_t side) {
  if (loss != Loss::mask) return output.reshape({output.size(0), -1});
  TORCH_CHECK(output.dim() == 4, "for masks it must return N x classes x H x W, not ", output.sizes());
  return at::adaptive_avg_pool2d(output.to(at::kFloat), {side, side});
}

}  // namespace

Network make_network(const Setup& setup, const Placement& placement) {
  at::manual_seed(0);
  Network network;
  const bool is_users = !setup.model.empty();
  std::function<at::Tensor(const at::Tensor&)> body;
  if (is_users) {
    body = load_model(network, setup.model, placement);
  } else {
    const Convolution stem = add_convolution(network, placement, 3, features / 2, map_stride, map_stride);
    const Convolution middle = add_convolution(network, placement, features / 2, features, 3);
    body = [=](const at::Tensor& pictures) { return middle(stem(pictures).relu()).relu(); };
  }
  std::vector<Convolution> heads;
  heads.reserve(setup.heads.size());
  for (const Head& head : setup.heads) {
    heads.push_back(
        add_convolution(network, placement, features, head.outputs + (head.loss == Loss::boxes ? 4 : 0), 1));
  }
  const std::int64_t side = setup.size / map_stride;
  network.forward = [=](const at::Tensor& pictures) {
    const at::Tensor result = body(pictures);
    const at::Tensor map = is_users ? as_map(result, side) : result;
    std::vector<at::Tensor> outputs;
    for (std::size_t i = 0; i < heads.size(); ++i) {
      const Loss loss = setup.heads[i].loss;
      if (is_users && i == 0 && loss < Loss::boxes) {
        outputs.push_back(as_output(result, loss, side));
      } else if (loss == Loss::mask || loss == Loss::reconstruction) {
        outputs.push_back(heads[i](map));
      } else {
        outputs.push_back(heads[i](map.mean({2, 3}, true)).flatten(1));
      }
    }
    return outputs;
  };
  return network;
}

}  // namespace datavet::smoke
