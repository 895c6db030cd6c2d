import type { ToolAnswers } from '../api/answers.js';
import { useSession } from '../hooks/contexts.js';
import { useAnswer } from '../hooks/use-answer.js';

const SMALLEST_PICTURE = 64;

/**
 * What the server says about a picture: its legend, and a note if it is empty. A frame is only an image, and neither
 * depends on the camera, so they are asked for apart. Without a subject, the last caption stays.
 */
export function useCaption(subject: object | undefined): ToolAnswers['get_viewport_screenshot'] {
  const { calls, version } = useSession();
  const call = subject && calls.tool('get_viewport_screenshot', { ...subject, max_size: SMALLEST_PICTURE });
  return useAnswer(call, version).answer ?? {};
}
