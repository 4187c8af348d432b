"""Draw the README's picture from the example's table and preview, which docs/speech.md makes."""

import argparse

import av
import pandas as pd
from matplotlib.figure import Figure

from gazeling.output.colours import rgb

STILLS_S = (0.5, 3.0, 5.4, 7.5, 9.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("table", "preview", "out"):
        parser.add_argument(name)
    args = parser.parse_args()
    frames, looks = (pd.read_csv(args.table.removesuffix(".csv") + end) for end in (".csv", ".looks.csv"))
    with av.open(args.preview) as video:
        stills = {round(f.time, 1): f.to_ndarray(format="rgb24") for f in video.decode(video=0)}

    figure = Figure((10, 4.2), layout="constrained")
    top, bottom = figure.subfigures(2, height_ratios=(2, 3))
    for axes, time_s in zip(top.subplots(1, len(STILLS_S)), STILLS_S, strict=True):
        axes.imshow(stills[time_s])
        axes.set_axis_off()
    tier, angles, voice = bottom.subplots(3, sharex=True, height_ratios=(1, 2, 2))
    for look in looks.itertuples():
        tier.axvspan(look.start_s, look.end_s, color=[level / 255 for level in rgb(look.label)], alpha=0.6)
        tier.text((look.start_s + look.end_s) / 2, 0.5, look.label, ha="center", va="center")
    tier.set(yticks=[0.5], yticklabels=["gaze@P1"], xlim=(0, frames["end_s"].max()))
    angles.plot(frames["time_s"], frames["gaze_x_deg"].mask(frames["eyes_closed"] == 1))
    angles.set_ylabel("Gaze x (°)")
    voice.plot(frames["time_s"], frames["f0_hz"], ".", markersize=3)
    voice.set(ylabel="F0 (Hz)", xlabel="Time (s)")
    figure.savefig(args.out, dpi=90, metadata={"Software": None})


if __name__ == "__main__":
    main()
