#include "shard/format.hpp"

#include "util/wire.hpp"

// Users keep shard results, so a released version never changes. A new member of Sample is not stored until a new
// version lists it, and a member that is removed leaves an unused value in the old lists.
namespace datavet::shard {
namespace {

// Enumerations are stored by number, so new values go at the end.
static_assert(static_cast<int>(FileState::out_of_memory) == 9 && static_cast<int>(Syntax::text) == 2);
static_assert(static_cast<int>(Value::Kind::object) == 7 && static_cast<int>(Edit::Kind::removal) == 2);
static_assert(static_cast<int>(Remedy::map_255_to_1) == 8 && static_cast<int>(image::Content::video) == 13);
static_assert(static_cast<int>(image::Format::other) == 12 && static_cast<int>(image::Damage::corrupt) == 3);
static_assert(static_cast<int>(image::Support::unloadable) == 2 && static_cast<int>(image::Colour::cmyk) == 3);

/// The structs that all versions store alike.
struct Common {
  static auto members(Digest& d) { return std::tie(d.low, d.high); }
  static auto members(Assignment& a) { return std::tie(a.name, a.values, a.origin, a.folder); }
  static auto members(Origin& o) {
    return std::tie(o.index, o.count, o.path, o.assignments, o.settings_files, o.data, o.settings);
  }

  static auto members(Span& s) { return std::tie(s.begin, s.end); }
  static auto members(Value& v) {
    return std::tie(v.kind, v.untyped, v.claimed, v.integer, v.number, v.key, v.text, v.span, v.items);
  }
  static auto members(Edit& e) { return std::tie(e.span, e.text, e.kind); }
  static auto members(Polygon& p) { return std::tie(p.numbers, p.left, p.top, p.right, p.bottom, p.first_non_finite); }
  static auto members(Keypoint& k) { return std::tie(k.x, k.y, k.visibility); }
  static auto members(Annotation& a) {
    return std::tie(a.field, a.line, a.category, a.box, a.box_span, a.polygons, a.keypoints, a.parts);
  }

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
  static auto members(ImageFile& i) {
    return std::tie(i.path, i.field, i.is_mask, i.state, i.detail, i.link_target, i.content, i.facts);
  }
};

struct Version1 : Common {
  using Common::members;

  static auto members(image::Histogram& h) { return std::tie(h.measured, h.coloured, h.fractional, h.values); }
  static auto members(image::Facts& f) {
    return std::tie(f.content, f.format, f.width, f.height, f.colour, f.bits, f.floating, f.alpha, f.lossy, f.animated,
                    f.orientation, f.trailing_bytes, f.damage, f.support, f.cause, f.oversized_chunk, f.metadata_fault,
                    f.pixels, f.histogram, f.look);
  }
  static auto members(Finding& f) {
    return std::tie(f.rule, f.what, f.hint, f.source, f.line, f.path, f.field, f.repaired, f.quiet, f.edits, f.remedy);
  }
  static auto members(Sample& s) {
    thread_local bool unused = false;
    return std::tie(s.index, s.part, s.source, s.line, s.split, s.key, s.companions, s.syntax, s.record, s.original,
                    s.ends_in_crlf, unused, s.broken, s.row, s.images, s.declared_width, s.declared_height, s.labels,
                    s.texts, s.annotations, s.findings);
  }
  static auto members(StoredSample& s) { return std::tie(s.sample); }
  static auto members(Ending& e) { return std::tie(e.findings, e.by_identity, e.by_content, e.probed); }
};

struct Version2 : Common {
  using Common::members;

  static auto members(image::Histogram& h) {
    return std::tie(h.measured, h.coloured, h.fractional, h.values, h.colours);
  }
  static auto members(image::Facts& f) { return std::tuple_cat(Version1::members(f), std::tie(f.pages)); }
  static auto members(Finding& f) { return std::tuple_cat(Version1::members(f), std::tie(f.values)); }
  static auto members(Sample& s) {
    return std::tie(s.index, s.part, s.source, s.line, s.split, s.key, s.companions, s.syntax, s.record, s.original,
                    s.ends_in_crlf, s.broken, s.row, s.images, s.declared_width, s.declared_height, s.labels, s.texts,
                    s.annotations, s.groundings, s.findings);
  }
  static auto members(Grounding& g) { return std::tie(g.field, g.numbers, g.scale, g.image); }
  static auto members(StoredSample& s) { return std::tie(s.part, s.sample, s.stamps); }
  static auto members(Ending& e) { return std::tuple_cat(Version1::members(e), std::tie(e.archives)); }
};

template <class T>
T decode_as(std::string_view block, std::int64_t version) {
  return version == 1 ? wire::decode<T, Version1>(block) : wire::decode<T, Version2>(block);
}

}  // namespace

std::string encode(const Origin& origin) { return wire::encode<Version2>(origin); }
std::string encode(const std::vector<StoredSample>& batch) { return wire::encode<Version2>(batch); }
std::string encode(const Ending& ending) { return wire::encode<Version2>(ending); }

void decode(std::string_view block, std::int64_t version, Origin& origin) {
  origin = decode_as<Origin>(block, version);
}
void decode(std::string_view block, std::int64_t version, Ending& ending) {
  ending = decode_as<Ending>(block, version);
}

void decode(std::string_view block, std::int64_t version, std::vector<StoredSample>& batch) {
  batch = decode_as<std::vector<StoredSample>>(block, version);
  for (StoredSample& stored : batch) {
    stored.version = version;
    // In version 1, only tar files were parts. Their samples are those that have a key.
    if (version == 1 && !stored.sample.key.empty()) stored.part = stored.sample.part;
  }
}

}  // namespace datavet::shard
