//! Points, lines, figures and primitives.

use super::{colour, pen_tint, tints};
use crate::base::PortableMaths;
use crate::engine::builtins::index as asset_index;
use crate::engine::picture::Primitive;
use crate::engine::picture::brush::{Brush, paint};
use crate::engine::picture::shapes::vertex;
use crate::engine::world::World;
use crate::engine::{Builtins, Vm};
use crate::gml::library::reals;
use crate::gml::{Result, Value};
use crate::trace::{Effect, Rect, Tint, Vertex};

/// Keeps a primitive that is never ended from growing without end.
const MOST_VERTICES: usize = 60_000;
const POINT_LIST: i64 = 1;
const LINE_LIST: i64 = 2;
const LINE_STRIP: i64 = 3;
const TRIANGLE_LIST: i64 = 4;
const TRIANGLE_STRIP: i64 = 5;
const BUTTON_LIGHT_EDGE: u32 = 0xff_ffff;
const BUTTON_DARK_EDGE: u32 = 0x40_4040;
const BUTTON_EDGE_WIDTH: f64 = 2.0;
/// The corners of `draw_roundrect`, as the radii that `draw_roundrect_ext` takes.
const USUAL_ROUNDING: [f64; 2] = [10.0, 10.0];

type Native = fn(&mut Vm, &[Value]) -> Result<Value>;

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("Drawing");
    // The other figures are given by several points, and so have no one position.
    let positioned = Effect::DrawsAt { x_argument: 0 };
    declare_figure(builtins, "draw_point#", 2, 1, positioned, point);
    declare_figure(builtins, "draw_circle#", 4, 2, positioned, circle);
    let mut figure =
        |name, plain, colours, native| declare_figure(builtins, name, plain, colours, Effect::Plain, native);
    figure("draw_line#", 4, 2, |vm, args| line(vm, args, 1.0, &args[4..]));
    figure("draw_line_width#", 5, 2, |vm, args| line(vm, args, vm.real(args[4])?, &args[5..]));
    figure("draw_rectangle#", 5, 4, rectangle);
    figure("draw_triangle#", 7, 3, triangle);
    figure("draw_ellipse#", 5, 2, |vm, args| rounded(vm, area(vm, args)?, [f64::INFINITY; 2], &args[4..]));
    figure("draw_roundrect#", 5, 2, |vm, args| rounded(vm, area(vm, args)?, USUAL_ROUNDING, &args[4..]));
    figure("draw_roundrect#_ext", 7, 2, |vm, args| rounded(vm, area(vm, args)?, reals(vm, &args[4..])?, &args[6..]));
    figure("draw_vertex#", 2, 2, |vm, args| add_vertex(vm, &args[..2], &args[2..]));
    figure("draw_vertex_texture#", 4, 2, |vm, args| add_vertex(vm, &args[..4], &args[4..]));

    builtins.function("draw_arrow", 5..=5, arrow);
    builtins.function("draw_button", 5..=5, button);
    builtins.function("draw_healthbar", 11..=11, health_bar);
    builtins.function("draw_path", 4..=4, path);
    builtins.numbered(1, "pr_pointlist pr_linelist pr_linestrip pr_trianglelist pr_trianglestrip pr_trianglefan");
    builtins.function("draw_primitive_begin draw_primitive_begin_texture", 1..=2, |vm, args| {
        let texture = args.get(1).and_then(|&texture| super::images::texture_number(vm, texture));
        vm.host.canvas.primitive = Some(Primitive { kind: vm.int(args[0])?, texture, vertices: Vec::new() });
        Ok(Value::UNDEFINED)
    });
    builtins.function("draw_primitive_end", 0..=0, |vm, _| match vm.host.canvas.primitive.take() {
        Some(primitive) => paint(vm, |world, brush| brush.primitive(world, primitive)),
        None => Ok(Value::UNDEFINED),
    });
}

/// Declares a function of `plain` arguments, and its form with `_colour` in the place of `#`. That takes `colours`
/// more, between the numbers and the outline flag.
fn declare_figure(builtins: &mut Builtins, name: &str, plain: usize, colours: usize, effect: Effect, native: Native) {
    for (infix, count) in [("", plain), ("_colour", plain + colours), ("_color", plain + colours)] {
        builtins.function(&name.replace('#', infix), count..=count, native).effect(effect);
    }
}

fn point(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let [x, y] = reals(vm, args)?;
    let [tint] = pen_tints(vm, &args[2..])?;
    paint(vm, |_, brush| brush.rectangle(Rect::sized(x, y, 0.0, 0.0), [tint; 4], false))
}

fn circle(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let [x, y, radius] = reals(vm, args)?;
    rounded(vm, Rect::sized(x - radius, y - radius, 2.0 * radius, 2.0 * radius), [f64::INFINITY; 2], &args[3..])
}

fn rectangle(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let area = area(vm, args)?;
    let (tints, outline) = style(vm, &args[4..])?;
    paint(vm, |_, brush| brush.rectangle(area, tints, outline))
}

fn triangle(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let [x1, y1, x2, y2, x3, y3] = reals(vm, args)?;
    let ([first, second, third], outline) = style(vm, &args[6..])?;
    paint(vm, |_, brush| {
        brush.polygon(&[vertex(x1, y1, first), vertex(x2, y2, second), vertex(x3, y3, third)], outline)
    })
}

fn pen_tints<const N: usize>(vm: &Vm, colours: &[Value]) -> Result<[Tint; N]> {
    tints(vm, colours, vm.host.canvas.pen.alpha)
}

/// `args` are the colours, if any, and the outline flag.
fn style<const N: usize>(vm: &Vm, args: &[Value]) -> Result<([Tint; N], bool)> {
    let last = args.len() - 1;
    Ok((pen_tints(vm, &args[..last])?, vm.truth(args[last])?))
}

fn area(vm: &Vm, args: &[Value]) -> Result<Rect> {
    reals(vm, args).map(|[left, top, right, bottom]| Rect { left, top, right, bottom })
}

fn line(vm: &mut Vm, args: &[Value], width: f64, colours: &[Value]) -> Result<Value> {
    // A line runs through the middles of its end pixels.
    let [x1, y1, x2, y2] = reals(vm, args)?.map(|at| at + 0.5);
    let [from, to] = pen_tints(vm, colours)?;
    paint(vm, |_, brush| brush.lines(vec![vertex(x1, y1, from), vertex(x2, y2, to)], width))
}

/// The runner takes what it calls a corner's radius for its diameter.
fn rounded(vm: &mut Vm, area: Rect, corner: [f64; 2], args: &[Value]) -> Result<Value> {
    let (tints, outline) = style(vm, args)?;
    let sides = vm.host.canvas.pen.circle_precision;
    vm.spend(sides as usize)?;
    paint(vm, |_, brush| brush.rounded(area, (corner[0].abs() / 2.0, corner[1].abs() / 2.0), tints, sides, outline))
}

fn arrow(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let [x1, y1, x2, y2, size] = reals(vm, args)?;
    let tint = pen_tint(vm);
    let head_share = (size / (x2 - x1).portable_hypot(y2 - y1)).min(1.0);
    let head_x = (x2 - x1) * head_share;
    let head_y = (y2 - y1) * head_share;
    let base_x = x2 - head_x;
    let base_y = y2 - head_y;
    // The head sticks out by a third of its length on each side.
    let head =
        [(x2, y2), (base_x - head_y / 3.0, base_y + head_x / 3.0), (base_x + head_y / 3.0, base_y - head_x / 3.0)];
    paint(vm, |_, brush| {
        brush.polyline(&[vertex(x1, y1, tint), vertex(x2, y2, tint)]);
        brush.polygon(&head.map(|(x, y)| vertex(x, y, tint)), false);
    })
}

fn button(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let area = area(vm, args)?;
    let face = pen_tint(vm);
    let alpha = vm.host.canvas.pen.alpha;
    let is_up = vm.truth(args[4])?;
    let top_left = if is_up { BUTTON_LIGHT_EDGE } else { BUTTON_DARK_EDGE };
    let bottom_right = if is_up { BUTTON_DARK_EDGE } else { BUTTON_LIGHT_EDGE };
    let inset = |near: f64, far: f64| Rect {
        left: area.left + near,
        top: area.top + near,
        right: area.right - far,
        bottom: area.bottom - far,
    };
    paint(vm, |_, brush| {
        brush.rectangle(area, [Tint::new(bottom_right, alpha); 4], false);
        brush.rectangle(inset(0.0, BUTTON_EDGE_WIDTH), [Tint::new(top_left, alpha); 4], false);
        brush.rectangle(inset(BUTTON_EDGE_WIDTH, BUTTON_EDGE_WIDTH), [face; 4], false);
    })
}

fn health_bar(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let area = area(vm, args)?;
    let share = (vm.real(args[4])? / 100.0).clamp(0.0, 1.0);
    let [back, empty, full] = pen_tints(vm, &args[5..])?;
    let black = Tint::new(0, vm.host.canvas.pen.alpha);
    let has_back = vm.truth(args[9])?;
    let has_border = vm.truth(args[10])?;
    let width = area.size().0 * share;
    let height = area.size().1 * share;
    // The direction names the edge that the bar grows from: left, right, top or bottom.
    let bar = match vm.int(args[8])? {
        1 => Rect { left: area.right - width, ..area },
        2 => Rect { bottom: area.top + height, ..area },
        3 => Rect { top: area.bottom - height, ..area },
        _ => Rect { right: area.left + width, ..area },
    };
    let mix = |channel: usize| f64::from(empty.0[channel]) * (1.0 - share) + f64::from(full.0[channel]) * share;
    let bar_tint = Tint(std::array::from_fn(|channel| mix(channel).round() as u8));
    paint(vm, |_, brush| {
        let mut fill = |area, tint| {
            brush.rectangle(area, [tint; 4], false);
            if has_border {
                brush.rectangle(area, [black; 4], true);
            }
        };
        if has_back {
            fill(area, back);
        }
        if share > 0.0 {
            fill(bar, bar_tint);
        }
    })
}

fn path(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let index = asset_index(vm, args[0]);
    let [x, y] = reals(vm, &args[1..])?;
    let absolute = vm.truth(args[3])?;
    let tint = pen_tint(vm);
    vm.spend(index.and_then(|index| vm.host.navigation.track(index)).map_or(0, |track| track.corners().len()))?;
    paint(vm, |world, brush| {
        let corners = index.and_then(|index| world.navigation.track(index)).map_or(&[][..], |track| track.corners());
        let (x_shift, y_shift) = match corners.first() {
            Some((first, _)) if !absolute => (x - first.x, y - first.y),
            _ => (0.0, 0.0),
        };
        let vertices: Vec<Vertex> =
            corners.iter().map(|(point, _)| vertex(point.x + x_shift, point.y + y_shift, tint)).collect();
        brush.polyline(&vertices);
    })
}

/// `place` is a position and perhaps one in the texture; `look` is a colour and an alpha, or nothing.
fn add_vertex(vm: &mut Vm, place: &[Value], look: &[Value]) -> Result<Value> {
    let [x, y, u, v] = reals(vm, place)?;
    let tint = if let &[with, alpha] = look { Tint::new(colour(vm, with)?, vm.real(alpha)?) } else { pen_tint(vm) };
    // One more than is drawn is kept, to show that some were left out.
    if let Some(primitive) = &mut vm.host.canvas.primitive
        && primitive.vertices.len() <= MOST_VERTICES
    {
        primitive.vertices.push(Vertex { uv: [u as f32, v as f32], ..vertex(x, y, tint) });
    }
    Ok(Value::UNDEFINED)
}

impl Brush {
    /// One whose texture is no sprite's is left out.
    fn primitive(&mut self, world: &World, Primitive { kind, texture, mut vertices }: Primitive) {
        let image = texture.and_then(|texture| super::images::texture_file(world, texture));
        if texture.is_some() && image.is_none() {
            return self.doubt();
        }
        if vertices.len() > MOST_VERTICES {
            vertices.truncate(MOST_VERTICES);
            self.leave_out();
        }
        match kind {
            POINT_LIST => {
                let dot = |&dot: &Vertex| [dot, Vertex { at: [dot.at[0] + 1.0, dot.at[1]], ..dot }];
                self.lines(vertices.iter().flat_map(dot).collect(), 1.0);
            }
            LINE_LIST => self.lines(vertices, 1.0),
            LINE_STRIP => self.polyline(&vertices),
            TRIANGLE_LIST => {
                vertices.truncate(vertices.len() / 3 * 3);
                self.triangles(vertices, image);
            }
            TRIANGLE_STRIP => self.triangles(vertices.windows(3).flatten().copied().collect(), image),
            _ => self.fan(&vertices, image),
        }
    }
}
