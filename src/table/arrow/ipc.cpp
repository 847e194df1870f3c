#include <arrow/io/file.h>
#include <arrow/ipc/reader.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>

#include "table/arrow/batch_table.hpp"

namespace datavet::table {
namespace {

/// Arrow's own two formats: the stream, which `save_to_disk` writes, and the file, which is also called Feather.
class IpcTable : public BatchTable {
 public:
  explicit IpcTable(std::unique_ptr<InputFile> file) : BatchTable(std::move(file)) {
    options_.memory_pool = bounded_pool();
    options_.use_threads = false;
    const std::string_view mark = "ARROW1";
    if (bytes_at(0, mark.size()) == mark) {
      if (last_bytes(mark.size()) != mark) throw Damage("is truncated: its footer is missing");
      indexed_ = checked(arrow::ipc::RecordBatchFileReader::Open(input_, options_));
      schema_ = indexed_->schema();
    } else {
      open_stream();
      schema_ = stream_->schema();
    }
    describe(*schema_);
    description.groups = {{.bytes = file_->size()}};
  }

  void rewrite(const std::string& path, const Changes& changes) override {
    const auto output = written(arrow::io::FileOutputStream::Open(path), path);
    const auto writer = written(
        indexed_ ? arrow::ipc::MakeFileWriter(output, schema_) : arrow::ipc::MakeStreamWriter(output, schema_), path);
    copy_group(0, changes, [&](const Batch& batch) { check_written(writer->WriteRecordBatch(*batch), path); });
    check_written(writer->Close(), path);
    check_written(output->Close(), path);
  }

 private:
  [[nodiscard]] bool lacks_end_marker() const {
    return last_bytes(8) != std::string_view("\xff\xff\xff\xff\0\0\0\0", 8);
  }

  void open_stream() {
    check(input_->Seek(0));
    stream_ = checked(arrow::ipc::RecordBatchStreamReader::Open(input_, options_));
  }

  void start_group(std::size_t /*group*/) override {
    position_ = 0;
    if (!indexed_) open_stream();
  }

  Batch next_batch() override {
    if (indexed_)
      return position_ < indexed_->num_record_batches() ? checked(indexed_->ReadRecordBatch(position_++)) : nullptr;
    Batch batch;
    const arrow::Status status = stream_->ReadNext(&batch);
    // The format allows a stream without its end marker, but Hugging Face always writes one.
    const bool needs_marker = !status.ok() || (!batch && !description.features.empty());
    if (needs_marker && !failure_ && lacks_end_marker()) throw Damage("is truncated: its end marker is missing");
    check(status);
    return batch;
  }

  arrow::ipc::IpcReadOptions options_;
  std::shared_ptr<arrow::Schema> schema_;
  std::shared_ptr<arrow::ipc::RecordBatchFileReader> indexed_;
  std::shared_ptr<arrow::ipc::RecordBatchStreamReader> stream_;
  int position_ = 0;
};

}  // namespace

std::unique_ptr<Table> open_ipc(std::unique_ptr<InputFile> file) { return std::make_unique<IpcTable>(std::move(file)); }

}  // namespace datavet::table
