#pragma once

#include "report/blocks.hpp"

namespace gputco {

/// One with no blocks is not shown.
struct PageSection {
  std::string id;
  std::string title;
  Blocks blocks;
};

/// Sliders, and what the page's script needs to follow them.
struct WhatIfPanel {
  struct Control {
    std::string label;
    std::string value;  ///< The current one, as people read it.
    int steps_down = 0;
    int steps_up = 0;
  };

  std::vector<Control> controls;
  Bullets fixed;        ///< What the sliders leave as it is.
  Json model;           ///< data/page_sliders.js describes it.
  std::string refusal;  ///< Why there are no controls, if there is a reason.
};

/// A decision as one web page.
struct Page {
  std::string title;
  std::string subtitle;
  std::string summary;  ///< The author's own.
  Currency currency;
  std::vector<PageSection> paper;  ///< The first printed page, which stands alone.
  WhatIfPanel what_if;
  std::vector<PageSection> appendix;
};

}  // namespace gputco
