"""The frozen records that the stages of a turn hand to each other and that the store keeps."""
