# For rattler-build.
package:
  name: leaseline
  version: "0.1.0"

source:
  path: ../..

build:
  script:
    - cmake --preset release -B conda-build ${CMAKE_ARGS} -DCMAKE_INSTALL_PREFIX="${PREFIX}"
    - cmake --build conda-build --parallel "${CPU_COUNT}"
    # With DESTDIR set, it leaves the desktop's caches alone.
    - DESTDIR=/ cmake --install conda-build

requirements:
  build:
    - gxx_linux-64
    - sysroot_linux-64
    - cmake
    - ninja
  host:
    - qt6-main
    - qt6-charts
    - yaml-cpp
    - simdjson
    - zlib
    - libgl-devel
    - libopengl-devel

tests:
  - files:
      source:
        - resources/demo.leaseline
    script:
      - leaseline summary resources/demo.leaseline --require "count(incidents) > 0"
      - leaseline export resources/demo.leaseline --format report --output report.pdf

about:
  summary: A flight recorder and live dashboard for a Kubernetes control plane
  license: GPL-3.0-only
  license_file: LICENSE
