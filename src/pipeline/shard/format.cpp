#include "pipeline/shard/format.hpp"

#include "base/wire.hpp"

// Users keep shard results, so a released version never changes. A new member of Sample is not stored until a new
// version lists it, and a member that is removed leaves an unused value in the old lists.
namespace datavet::shard {
namespace {

// Enumerations are stored by number, so new values go at the end.
static_assert(static_cast<int>(FileState::out_of_memory) == 9 && static_cast<int>(Syntax::text) == 2);
static_assert(static_cast<int>(Value::Kind::object) == 7 && static_cast<int>(Edit::Kind::removal) == 2);
static_assert(static_cast<int>(Origin::Kind::row) == 3 && static_cast<int>(Edit::Kind::syntax) == 3);
static_assert(static_cast<int>(FileRepair::map_255_to_1) == 8 && static_cast<int>(image::Content::video) == 13);
static_assert(static_cast<int>(image::Format::other) == 12 && static_cast<int>(image::Damage::corrupt) == 3);
static_assert(static_cast<int>(image::Support::unloadable) == 2 && static_cast<int>(image::Colour::cmyk) == 3);

/// The structs that all versions store alike.
struct Common {
  static auto members(Digest& d) { return std::tie(d.low, d.high); }
  static auto members(Assignment& a) { return std::tie(a.name, a.values, a.origin, a.folder); }
  static auto members(Header& o) {
    return std::tie(o.index, o.count, o.path, o.assignments, o.settings_files, o.data, o.settings);
  }

  static auto members(Span& s) { return std::tie(s.begin, s.end); }
  static auto members(Value& v) {
    return std::tie(v.kind, v.untyped, v.claimed, v.integer, v.number, v.key, v.text, v.span, v.items);
  }
  static auto members(Edit& e) { return std::tie(e.span, e.text, e.kind); }

  static auto members(Keypoint& k) { return std::tie(k.x, k.y, k.visibility); }

  static auto members(image::Pixels& p) {
    return std::tie(p.measured, p.constant, p.drawn_in_alpha, p.nan_count, p.inf_count, p.lowest, p.highest);
  }
  static auto members(image::ValueCount& v) { return std::tie(v.value, v.count); }
  static auto members(image::Channel& c) { return std::tie(c.mean, c.deviation); }
  static auto members(image::Likeness& l) {
    thread_local std::uint64_t unused = 0;
    unused = 0;  // What was read last must not be written.
    return std::tie(unused, l.grid, l.tint);
  }
  static auto members(image::Look& l) {
    return std::tie(l.measured, l.red, l.green, l.blue, l.shadows, l.highlights, l.entropy, l.sharpness, l.likeness);
  }
};

/// What versions 1 and 2 store alike. Their samples are always read again, and give only the facts of their images.
struct Before3 : Common {
  using Common::members;
  static auto members(Polygon& p) { return std::tie(p.numbers, p.left, p.top, p.right, p.bottom, p.first_non_finite); }
  static auto members(Annotation& a) {
    return std::tie(a.field, a.line, a.category, a.box, a.box_span, a.polygons, a.keypoints, a.parts);
  }
  static auto members(ImageFile& i) {
    return std::tie(i.path, i.field, i.is_mask, i.state, i.detail, i.link_target, i.content, i.facts);
  }

  /// Takes a value that is no longer used.
  template <class T>
  static T& unused() {
    thread_local T value;
    return value;
  }
};

struct Version1 : Before3 {
  using Before3::members;

  static auto members(image::Histogram& h) { return std::tie(h.measured, h.coloured, h.fractional, h.values); }
  static auto members(image::Facts& f) {
    return std::tie(f.content, f.format, f.width, f.height, f.colour, f.bits, f.floating, f.alpha, f.lossy, f.animated,
                    f.orientation, f.trailing_bytes, f.damage, f.support, f.cause, f.oversized_chunk, f.metadata_fault,
                    f.pixels, f.histogram, f.look);
  }
  static auto members(Finding& f) {
    return std::tie(f.rule, f.what, f.hint, f.source, f.line, f.path, f.field, f.repaired, f.quiet, f.edits,
                    f.file_repair);
  }
  static auto members(Sample& s) {
    return std::tie(s.index, s.origin.part, s.origin.source, s.origin.line, s.split, s.origin.key, s.companions,
                    s.syntax, s.record, unused<std::string>(), unused<bool>(), unused<bool>(), s.broken, s.row,
                    s.images, s.declared_width, s.declared_height, s.labels, s.texts, s.annotations, s.findings);
  }
  static auto members(StoredSample& s) { return std::tie(s.sample); }
  static auto members(Ending& e) { return std::tie(e.findings, e.by_identity, e.by_content, e.probed); }
};

struct Version2 : Before3 {
  using Before3::members;

  static auto members(image::Histogram& h) {
    return std::tie(h.measured, h.coloured, h.fractional, h.values, h.colours);
  }
  static auto members(image::Facts& f) { return std::tuple_cat(Version1::members(f), std::tie(f.pages)); }
  static auto members(Finding& f) { return std::tuple_cat(Version1::members(f), std::tie(f.values)); }
  static auto members(Sample& s) {
    return std::tie(s.index, s.origin.part, s.origin.source, s.origin.line, s.split, s.origin.key, s.companions,
                    s.syntax, s.record, unused<std::string>(), unused<bool>(), s.broken, s.row, s.images,
                    s.declared_width, s.declared_height, s.labels, s.texts, s.annotations, s.groundings, s.findings);
  }
  static auto members(Grounding& g) { return std::tie(g.field, g.numbers, g.scale, g.image); }
  static auto members(StoredSample& s) { return std::tie(s.part, s.sample, s.stamps); }
  static auto members(Ending& e) { return std::tuple_cat(Version1::members(e), std::tie(e.archives)); }
};

struct Version3 : Common {
  using Common::members;
  static auto members(image::Histogram& h) { return Version2::members(h); }
  static auto members(image::Facts& f) { return Version2::members(f); }
  static auto members(Grounding& g) { return Version2::members(g); }
  static auto members(StoredSample& s) { return Version2::members(s); }
  static auto members(Ending& e) { return Version2::members(e); }
  static auto members(Finding& f) { return std::tuple_cat(Version2::members(f), std::tie(f.is_known_by_place)); }
  static auto members(Polygon& p) { return std::tuple_cat(Before3::members(p), std::tie(p.is_outline, p.hash)); }
  static auto members(Annotation& a) {
    return std::tuple_cat(Before3::members(a), std::tie(a.number_spans, a.rle_hash));
  }
  static auto members(Locator& l) { return std::tie(l.container, l.part, l.position); }
  static auto members(ImageFile& i) {
    return std::tuple_cat(Before3::members(i), std::tie(i.is_embedded_copy, i.locator, i.can_be_replaced));
  }
  static auto members(Origin& o) {
    return std::tie(o.kind, o.part, o.position, o.source, o.line, o.key, o.collection, o.is_past_first_block);
  }
  static auto members(Piece& p) { return std::tie(p.offset, p.size, p.span); }
  static auto members(Encoding& e) { return std::tie(e.name, e.has_bom); }
  static auto members(Utterance& u) { return std::tie(u.role, u.parts); }
  static auto members(Sample& s) {
    return std::tie(s.index, s.origin, s.split, s.companions, s.syntax, s.record, s.pieces, s.encoding, s.broken, s.row,
                    s.images, s.declared_width, s.declared_height, s.size_placeholders, s.labels, s.texts,
                    s.annotations, s.groundings, s.conversation, s.findings);
  }
};

template <class T>
T decode_as(std::string_view block, std::int64_t version) {
  if (version == 1) return wire::decode<T, Version1>(block);
  return version == 2 ? wire::decode<T, Version2>(block) : wire::decode<T, Version3>(block);
}

}  // namespace

std::string encode(const Header& header) { return wire::encode<Version3>(header); }
std::string encode(const std::vector<StoredSample>& batch) { return wire::encode<Version3>(batch); }
std::string encode(const Ending& ending) { return wire::encode<Version3>(ending); }

void decode(std::string_view block, std::int64_t version, Header& header) {
  header = decode_as<Header>(block, version);
}
void decode(std::string_view block, std::int64_t version, Ending& ending) {
  ending = decode_as<Ending>(block, version);
}

void decode(std::string_view block, std::int64_t version, std::vector<StoredSample>& batch) {
  batch = decode_as<std::vector<StoredSample>>(block, version);
  for (StoredSample& stored : batch) {
    stored.version = version;
    // In version 1, only tar files were parts. Their samples are those that have a key.
    if (version == 1 && !stored.sample.origin.key.empty()) stored.part = stored.sample.origin.part;
  }
}

}  // namespace datavet::shard
