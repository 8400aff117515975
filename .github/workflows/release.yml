name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: write

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, name: linux, folder: Tenfold, program: Tenfold/tenfold, format: gztar }
          - { os: windows-latest, name: windows, folder: Tenfold, program: Tenfold/tenfold-cli.exe, format: zip }
          - { os: macos-latest, name: macos, folder: Tenfold.app, program: Tenfold.app/Contents/MacOS/tenfold, format: gztar }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - if: matrix.name == 'linux'
        run: sudo apt-get update && xargs sudo apt-get install -y < resources/debian-packages.txt
      - if: matrix.name == 'macos'
        run: brew install libomp
      - run: uv run --group bundle pyinstaller --noconfirm resources/bundle/tenfold.spec
      - name: Compare classifiers with the bundle
        run: |
          uv run python -c "from tests.tables import mixed; mixed().to_csv('table.csv', index=False)"
          dist/${{ matrix.program }} run table.csv --target outcome --out reports
          test "$(grep -c '"ok"' reports/summary.csv)" = 8
      - run: uv run python -c "import shutil; shutil.make_archive('release/tenfold-${{ matrix.name }}', '${{ matrix.format }}', 'dist', '${{ matrix.folder }}')"
      - uses: actions/upload-artifact@v4
        with: { name: "${{ matrix.name }}", path: release/* }

  publish:
    if: github.ref_type == 'tag'
    needs: bundle
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with: { merge-multiple: true }
      - run: gh release create "$GITHUB_REF_NAME" tenfold-* --draft --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
