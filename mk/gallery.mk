# The README's pictures, from scenes made in code. GALLERY names some of them; the default is all.
.PHONY: gallery
gallery: all
	@cmake --build $(BUILD) --target penumbra-gallery
	@mkdir -p docs/images
	$(BUILD)/bin/penumbra-gallery docs/images $(GALLERY)
