// The page's time: the video's while it can be played, and otherwise a clock of its own.

const video = byId("video");

const clock = {
  time: 0,
  playing: false,
  onVideo: false,
  span: [0, 0], // the part of the film that the timelines cover

  seek(time) {
    this.time = clamp(time, 0, Math.max(this.span[1], data.media?.duration ?? 0));
    if (this.onVideo) video.currentTime = this.time;
    emit("seek");
    emit("time");
  },

  toggle() {
    if (!this.playing && this.time >= this.span[1]) this.seek(this.span[0]);
    if (!this.onVideo) this.run(!this.playing);
    else if (video.paused) video.play().catch(() => this.run(false));
    else video.pause();
  },

  run(playing) {
    this.playing = playing;
    cancelAnimationFrame(this.frame);
    if (playing) this.tick(performance.now());
    emit("play");
  },

  tick(before) {
    this.frame = requestAnimationFrame((now) => {
      const ownTime = clamp(this.time + (now - before) / 1000, this.time, this.span[1]);
      this.time = this.onVideo ? video.currentTime : ownTime;
      emit("time");
      if (!this.onVideo && this.time >= this.span[1]) this.run(false);
      else this.tick(now);
    });
  },

  /** Where `time` lies along a timeline, from 0 to 1. */
  share(time) {
    return (time - this.span[0]) / (this.span[1] - this.span[0] || 1);
  },
};

/** The whole film, or just the part with names in it when that is under half, as after --start and --end. */
function coveredSpan() {
  const timed = [...data.tracks, ...data.lines];
  const first = timed.reduce((time, { start }) => Math.min(time, start), Infinity);
  const last = timed.reduce((time, { end }) => Math.max(time, end), 0);
  const duration = Math.max(data.media?.duration ?? 0, last);
  return last > first && last - first < duration / 2 ? [first, last] : [0, duration];
}

function dropVideo() {
  clock.onVideo = false;
  video.pause();
  emit("source");
  emit("unplayable");
}

parts.push(() => {
  clock.span = coveredSpan();
  video.addEventListener("play", () => clock.run(true));
  video.addEventListener("pause", () => clock.run(false));
  video.addEventListener("seeked", () => {
    // A seek of ours comes back rounded, which could put it just before the line that was clicked.
    if (Math.abs(video.currentTime - clock.time) > 0.01) clock.time = video.currentTime;
    emit("time");
  });
  video.addEventListener("error", dropVideo);
  video.addEventListener("loadedmetadata", () => {
    // A browser that knows only the sound's codec reports no error, just no picture.
    if (data.media?.width && !video.videoWidth) return dropVideo();
    clock.run(false);
    clock.onVideo = true;
    video.currentTime = clock.time;
    emit("source");
  });
  if (data.video && !hasPictures()) video.src = data.video;
});
