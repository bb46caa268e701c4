import {Box} from 'ink';
import {createContext, type ReactElement, type ReactNode, use} from 'react';

export type Size = {readonly width: number; readonly height: number};

const SizeContext = createContext<Size>({width: 0, height: 0});

/** The room in the nearest `<Area>`, so that a component draws only the rows that show. */
export const useSize = (): Size => use(SizeContext);

type Props = Size & {readonly children: ReactNode};

export function Area({width, height, children}: Props): ReactElement {
	return (
		<Box flexDirection="column" flexShrink={0} width={width} height={height}>
			<SizeContext value={{width, height}}>{children}</SizeContext>
		</Box>
	);
}
