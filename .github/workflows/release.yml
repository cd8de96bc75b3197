# Pushing the tag vVERSION builds the packages and publishes them as a release.
name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-24.04
    # The single file runs on the glibc of this image, or any later one.
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - name: Test and package
        run: |
          ./setup.sh test
          ./setup.sh package
          test "$(build/packages/gputco --version | head -n 1)" = "gputco ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/packages
          if-no-files-found: error
  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum --check --strict SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes gputco* SHA256SUMS
