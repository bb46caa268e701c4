version: 1
switches:
  arch: [GPU_TARGETS]
lists:
  row_sums:
    target: tilekit-lookup
    prologue: |
      #include "tilekit/row_sum.hpp"
      namespace tilekit {
    epilogue: '}'
    statement: template std::unique_ptr<Operation> make_row_sum<${type}, ${levels}, ${width}>();
    lookup:
      type: std::unique_ptr<Operation> (*)()
      value: '&make_row_sum<${type}, ${levels}, ${width}>'
    key: ${width}
    defaults: {levels: 6}
    matrix:
      - value: [{precision: f32, type: F32}, {precision: f64, type: F64}]
        width: [1, 4, 8]
    exclude:
      - {precision: f64, width: 8}
    overrides:
      - {arch: 90, precision: f32, key: 4, set: {levels: 8}}
      - {arch: gfx90a, precision: f32, key: 4, set: {levels: 9}}
