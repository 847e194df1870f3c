"""Every layout under test."""

from layout_captions import Captions
from layout_coco import Coco
from layout_folders import Folders
from layout_labelme import LabelMe
from layout_manifests import HuggingFaceCsv, HuggingFaceJsonl, PlainJsonl
from layout_masks import Masks
from layout_parquet import MetadataParquet, Parquet, ParquetBoxes, ParquetMasks, ParquetPaths, ParquetViews, SavedToDisk
from layout_voc import Voc
from layout_webdataset import WebDataset
from layout_yolo import YoloDetect, YoloPose, YoloSegment

LAYOUTS = [
    HuggingFaceJsonl(),
    HuggingFaceCsv(),
    PlainJsonl(),
    Folders(),
    Masks(),
    Captions(),
    YoloDetect(),
    YoloSegment(),
    YoloPose(),
    Coco(),
    Voc(),
    LabelMe(),
    WebDataset(),
    Parquet(),
    ParquetPaths(),
    ParquetViews(),
    ParquetMasks(),
    ParquetBoxes(),
    SavedToDisk(),
    MetadataParquet(),
]
