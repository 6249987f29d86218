"""The paper's ablation, sensitivity and curvature studies."""
