import { formatCount } from "../limits.ts";
import { parseRating, ratingScale } from "./facet-columns.ts";

const STARS = 5;
/** A file with this many ratings, none above `STARS`, is taken to be out of that. */
const TELLING_COUNT = 10;

/** Checks that a column's ratings are numbers on one scale. */
export class RatingColumn {
  private unread = 0;
  private readonly statedScales = new Set<string>();
  private file = { count: 0, highest: 0 };
  private highest = 0;
  private hasFileOfStars = false;

  add(text: string): void {
    if (!text) return;
    const rating = parseRating(text);
    if (Number.isNaN(rating)) this.unread++;
    else this.file = { count: this.file.count + 1, highest: Math.max(this.file.highest, rating) };
    const scale = ratingScale(text);
    if (scale && this.statedScales.size < 3) this.statedScales.add(scale);
  }

  endFile(): void {
    this.hasFileOfStars ||= this.file.count >= TELLING_COUNT && this.file.highest <= STARS;
    this.highest = Math.max(this.highest, this.file.highest);
    this.file = { count: 0, highest: 0 };
  }

  /** If `isMixed`, the column cannot be used. A column that the user named is trusted unless it states several scales. */
  finish(column: string | undefined, isNamed: boolean): { isMixed: boolean; messages: string[] } {
    this.endFile();
    const messages: string[] = [];
    if (this.unread > 0)
      messages.push(
        `Values in the column "${column}" that are not numbers, and are left out of the mean ratings: ${formatCount(this.unread)}.`,
      );
    const refusal =
      this.statedScales.size > 1
        ? `The column "${column}" mixes scales (out of ${[...this.statedScales].join(", ")}), so no mean is given.`
        : this.hasFileOfStars && this.highest > STARS && !isNamed
          ? `The column "${column}" stops at ${STARS} in one file and reaches ${this.highest} in another, so no mean is given. If the scale is one, name the column with --rating.`
          : undefined;
    return { isMixed: refusal !== undefined, messages: refusal ? [...messages, refusal] : messages };
  }
}
